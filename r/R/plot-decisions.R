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
  spread <- unlist(lapply(rows, function(i) i[spread_thresholds(data$threshold[i], log)]))
  position <- columns_as(x = "threshold", y = "cost")
  new_plot(on_axis(data[sort(union(spread, cheapest)), ], log), "Threshold", "Total cost") +
    ggplot2::geom_step(position, direction = "vh") +
    ggplot2::geom_point(position, on_axis(data[cheapest, ], log), size = 2.5) +
    if (log) ggplot2::scale_x_log10()
}

#' @rdname plot_cost_curve
#' @export
plot_decision_curve <- function(table, log = FALSE) {
  data <- on_axis(as_series(table, c("threshold", "net_benefit", "treat_all")), log)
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

# A log scale has no place for a threshold of 0.
on_axis <- function(data, log) data[data$threshold > 0 | !log, ]

# Positions spread by rank, and along the axis, where a tail has few scores.
spread_thresholds <- function(threshold, log) {
  if (length(threshold) <= max_points) {
    return(seq_along(threshold))
  }
  x <- if (log) log10(pmax(threshold, min(threshold[threshold > 0]))) else threshold
  along <- seq(x[[1L]], last(x), length.out = max_points / 2)
  by_rank <- round(seq(1L, length(x), length.out = max_points / 2))
  c(by_rank, findInterval(along, x, left.open = TRUE) + 1L)
}
