# Builds the data sets in this folder. From the project's root: make data

folder <- "shared_data"

# 17 digits read back as the same double.
save_set <- function(name, ...) {
  columns <- lapply(list(...), function(x) if (is.double(x)) sprintf("%.17g", x) else x)
  path <- file.path(folder, paste0(name, ".csv"))
  write.csv(list2DF(columns), path, row.names = FALSE, quote = FALSE)
}

draw <- function(prob) rbinom(length(prob), 1L, prob)

# The decile example.
model <- glm(type == "Yes" ~ glu + bmi + age + ped, binomial, MASS::Pima.tr)
save_set(
  "pima",
  outcome = MASS::Pima.te$type, prob = predict(model, MASS::Pima.te, type = "response")
)

# The caret workflow: its input, and the held-out predictions of both models.
data(PimaIndiansDiabetes, package = "mlbench")
pima <- PimaIndiansDiabetes
pima$diabetes <- as.integer(pima$diabetes == "pos")
write.csv(pima, file.path(folder, "diabetes_features.csv"), row.names = FALSE, quote = FALSE)
workflow <- new.env()
invisible(capture.output(sys.source("examples/caret_workflow.R", workflow)))
held_out <- workflow$predictions
save_set(
  "diabetes",
  id = held_out$id, outcome = held_out$outcome, prob = held_out$logistic, forest = held_out$forest
)

# German credit: out-of-fold predictions of a default.
RNGkind(sample.kind = "Rejection")
set.seed(1)
data(GermanCredit, package = "caret")
credit <- GermanCredit[-caret::nearZeroVar(GermanCredit)]
logistic <- forest <- numeric(nrow(credit))
for (test in caret::createFolds(credit$Class, 10L)) {
  model <- glm(Class == "Bad" ~ ., binomial, credit[-test, ])
  # The dummy columns are collinear, of which predict() warns.
  logistic[test] <- suppressWarnings(predict(model, credit[test, ], type = "response"))
  model <- randomForest::randomForest(Class ~ ., credit[-test, ])
  forest[test] <- predict(model, credit[test, ], type = "prob")[, "Bad"]
}
housing <- with(GermanCredit, c("rent", "own", "free")[1 + Housing.Own + 2 * Housing.ForFree])
save_set(
  "german_credit",
  outcome = credit$Class, prob = logistic, forest = forest, housing = housing,
  grade = cut(logistic, c(0, 0.05, 0.1, 0.2, 0.35, 0.6, 1), LETTERS[1:6])
)

# Synthetic sets, each for one trap.
set.seed(2)
prob <- sample(c(0.05, 0.1, 0.25, 0.4, 0.8), 2000L, TRUE, c(10, 4, 3, 2, 1))
save_set("heavy_ties", outcome = draw(prob^0.9), prob = prob)

prob <- plogis(rnorm(5000L, -6, 1.5))
save_set("rare_events", outcome = draw(1.3 * prob), prob = prob)

truth <- plogis(rnorm(1000L, -0.5, 3))
save_set("zeros_and_ones", outcome = draw(truth), prob = rbinom(1000L, 25L, truth) / 25)

edges <- c((0:10) / 10, seq(0, 1, by = 0.1), (0:11) / 11)
prob <- sample(c(edges, edges * (1 - 2^-53), pmin(edges * (1 + 2^-52), 1)), 800L, TRUE)
save_set("bin_edges", outcome = draw(prob), prob = prob)
