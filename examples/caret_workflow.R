# A caret workflow, of which caret_port.py is the port. From the project's root:
#   Rscript examples/caret_workflow.R [PREDICTIONS.csv]

pima <- read.csv("shared_data/diabetes_features.csv")
predictors <- setdiff(names(pima), "diabetes")
pima[predictors] <- lapply(pima[predictors], function(x) replace(x, x == 0, mean(x[x != 0])))
pima$diabetes <- factor(pima$diabetes)

suppressWarnings(RNGkind(sample.kind = "Rounding")) # the sampler of R before 3.6
set.seed(123)
training <- sample(768, 384)
test <- pima[-training, ]

logistic <- glm(diabetes ~ . - triceps, binomial, pima[training, ])
forest <- randomForest::randomForest(
  diabetes ~ . - triceps, pima[training, ],
  ntree = 500, mtry = 2
)
predictions <- data.frame(
  id = seq_len(768)[-training],
  outcome = test$diabetes,
  logistic = predict(logistic, test, type = "response"),
  forest = predict(forest, test, type = "prob")[, "1"]
)

predicted <- factor(as.integer(predictions$logistic >= 0.5))
print(caret::confusionMatrix(predicted, predictions$outcome))
tenths <- seq(0, 1, by = 0.1)
print(caret::calibration(outcome ~ logistic, predictions, class = 1, cuts = tenths)$data)
print(caret::calibration(outcome ~ forest, predictions, class = 1)$data)

for (path in commandArgs(trailingOnly = TRUE)) {
  write.csv(predictions, path, row.names = FALSE)
}
