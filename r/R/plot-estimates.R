#' Plot estimates with their limits
#'
#' `plot_grades()` draws [grade_backtest()]: each grade's default rate, and its mean PD.
#' `plot_metrics()` draws those of [calibration_metrics()] that have limits, or all if none has.
#' `plot_models()` draws the paired differences of [compare_models()].
#'
#' @inheritParams plot_calibration
#' @return A ggplot.
#' @examplesIf requireNamespace("ggplot2", quietly = TRUE)
#' grades <- aggregated_counts(c(0.01, 0.05), c(900, 400), c(8, 31), by = c("A", "B"))
#' plot_grades(grade_backtest(grades), log = TRUE)
#' @export
plot_grades <- function(table, log = FALSE) {
  data <- as_series(table, c("grade", "rate", "lower", "upper", "mean_prob"))
  if (log) {
    data <- lift(data, c("rate", "lower", "mean_prob"), log_floor(c(data$rate, data$mean_prob)))
  }
  rows_plot(data, "grade", "rate", "mean_prob", "Default rate", "mean PD") +
    if (log) ggplot2::scale_x_log10()
}

#' @rdname plot_grades
#' @export
plot_metrics <- function(table) {
  data <- as_series(table, c("metric", "estimate", "lower", "upper", "expected"))
  if (!all(is.na(data$lower))) {
    data <- data[!is.na(data$lower), ]
  }
  rows_plot(data, "metric", "estimate", "expected", "Estimate", "if calibrated")
}

#' @rdname plot_grades
#' @export
plot_models <- function(table) {
  data <- as_series(table, c("metric", "difference", "lower", "upper"))
  data$none <- 0
  rows_plot(data, "metric", "difference", "none", "Difference, a - b", "no difference")
}

rows_plot <- function(data, label, estimate, mark, title, meaning) {
  names <- unique(data[[label]])
  count <- nlevels(data$series)
  dodge <- 0.6 * (as.integer(data$series) - (count + 1) / 2) / count
  data$row <- match(data[[label]], names) + dodge
  new_plot(data, title, NULL) +
    ggplot2::geom_linerange(columns_as(y = "row", xmin = "lower", xmax = "upper"), na.rm = TRUE) +
    ggplot2::geom_point(columns_as(x = estimate, y = "row"), size = 2.5, na.rm = TRUE) +
    ggplot2::geom_point(
      columns_as(x = mark, y = "row"),
      shape = "|", size = 4, colour = "black", na.rm = TRUE, show.legend = FALSE
    ) +
    ggplot2::scale_y_reverse(breaks = seq_along(names), labels = names) +
    ggplot2::labs(caption = sprintf("Black mark: %s.", meaning))
}
