#' Plot cost and net benefit against the threshold
#'
#' `plot_cost_curve()` draws [cost_curve()] through at most about 200 of its points, and marks the
#' cheapest. `plot_decision_curve()` draws [decision_curve()], beside treating all and none.
#'
#' @inheritParams plot_calibration
#' @param log Whether the threshold has a log scale, for rare events.
#' @return A ggplot.
#' @examplesIf requireNamespace("ggplot2", quietly = TRUE)
#' prob <- (1:500) / 501
#' plot_decision_curve(decision_curve(rbinom(500, 1, prob), prob))
#' @export
plot_cost_curve <- function(table, log = FALSE) {
  data <- as_series(table, c("threshold", "cost"))
  data$threshold <- pmin(data$threshold, 1) # treating nobody is drawn at the right edge
  rows <- split(seq_len(nrow(data)), data$series)
  cheapest <- vapply(rows, function(i) last(i[data$cost[i] == min(data$cost[i])]), 0L)
  spread <- unlist(lapply(rows, function(i) i[seq(1L, length(i), length.out = max_points)]))
  shown <- data[sort(union(spread, cheapest)), ]
  position <- columns_as(x = "threshold", y = "cost")
  new_plot(shown[shown$threshold > 0 | !log, ], "Threshold", "Total cost") +
    ggplot2::geom_step(position, direction = "vh") +
    ggplot2::geom_point(position, data[cheapest, ], size = 2.5) +
    if (log) ggplot2::scale_x_log10()
}

#' @rdname plot_cost_curve
#' @export
plot_decision_curve <- function(table, log = FALSE) {
  data <- as_series(table, c("threshold", "net_benefit", "treat_all"))
  top <- max(data$net_benefit, data$treat_all)
  treat_all <- list(columns_as(x = "threshold", y = "treat_all"), linetype = "dashed")
  if (length(unique(split(data$treat_all, data$series))) == 1L) {
    treat_all[c("colour", "data")] <- list(grey, data[as.integer(data$series) == 1L, ])
  }
  new_plot(data, "Threshold", "Net benefit") +
    ggplot2::geom_hline(yintercept = 0, colour = grey) +
    do.call(ggplot2::geom_line, c(treat_all, show.legend = FALSE)) +
    ggplot2::geom_line(columns_as(x = "threshold", y = "net_benefit"), linewidth = 0.7) +
    ggplot2::coord_cartesian(ylim = if (top > 0) c(-top / 5, top)) +
    ggplot2::labs(caption = "Dashed: treat all. Level at 0: treat none.") +
    if (log) ggplot2::scale_x_log10()
}
