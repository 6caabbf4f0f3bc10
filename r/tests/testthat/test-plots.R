y <- simulated()$outcome
p <- simulated()$prob
plots <- list(
  list(plot_calibration, decile_table(y, p), "rate"),
  list(plot_smooth_curve, smooth_curve(y, p), "rate"),
  list(plot_isotonic_curve, isotonic_curve(y, p, resamples = 20), "prob"),
  list(plot_cost_curve, cost_curve(y, round(p, 2), 1, 5), "cost"),
  list(plot_decision_curve, decision_curve(y, p), "net_benefit"),
  list(plot_grades, grade_backtest(y, p, decile_groups(p, 4)), "mean_prob"),
  list(plot_metrics, calibration_metrics(y, p, c("auc", "slope")), "estimate"),
  list(plot_models, compare_models(y, p, p^0.9), "difference")
)

drawn <- function(plot) {
  layers <- ggplot2::ggplot_build(plot)$data
  unname(c(lapply(layers, `[[`, "x"), lapply(layers, `[[`, "y")))
}

test_that("each plot draws its tables' numbers, for each model", {
  for (case in plots) {
    table <- case[[2L]]
    expect_no_warning(layers <- drawn(case[[1L]](list(first = table, second = table))))
    expect_true(any(vapply(layers, identical, NA, rep(table[[case[[3L]]]], 2L))))
  }
})

test_that("log scales take rates of 0", {
  for (case in plots[1:6]) {
    expect_no_warning(layers <- drawn(case[[1L]](case[[2L]], log = TRUE)))
    expect_true(any(unlist(layers) < 0))
  }
})

test_that("an empty bin is not drawn, and the wrong table is refused", {
  table <- calibration_curve(c(0, 0, 1, 1), c(0.1, 0.1, 0.9, 0.9), bins = 3)
  expect_identical(last(drawn(plot_calibration(table))), c(0, 1))
  expect_error(plot_cost_curve(table), "with the columns")
})

test_that("a histogram need not have the tables' names", {
  table <- decile_table(y, p)
  finer <- calibration_curve(y, p, 25)
  expect_no_error(drawn(plot_calibration(list(a = table, b = table), finer)))
  expect_no_error(drawn(plot_calibration(table, list(a = finer, b = finer))))
})

test_that("a long cost curve keeps its sparse tail, and a log scale leaves out 0", {
  table <- cost_curve(c(y, 1, 0, 1), c(p / 100, 0.3, 0.5, 0), 1, 1e6)
  expect_true(all(c(0.3, 0.5) %in% drawn(plot_cost_curve(table))[[1L]]))
  expect_no_warning(drawn(plot_cost_curve(table, log = TRUE)))
  expect_no_warning(drawn(plot_decision_curve(decision_curve(y, p, 0:9 / 10), log = TRUE)))
})
