strip_height <- 0.09 # of each half of the histogram, as a share of the rates' range

#' Plot observed against predicted
#'
#' `plot_calibration()` draws [decile_table()] or [calibration_curve()]: the diagonal, each rate
#' with its limits and, below, the scores' histogram with events up and non-events down.
#' `plot_smooth_curve()` and `plot_isotonic_curve()` draw [smooth_curve()] and [isotonic_curve()]
#' with their bands.
#'
#' @param table A table, or a named list with one for each model or subgroup.
#' @param histogram A finer [calibration_curve()] for the histogram; by default, `table`.
#' @param log Whether to use log scales, for rare events. A rate of 0 then sits on the floor.
#' @return A ggplot.
#' @examplesIf requireNamespace("ggplot2", quietly = TRUE)
#' prob <- (1:500) / 501
#' plot_calibration(decile_table(rbinom(500, 1, prob), prob))
#' @export
plot_calibration <- function(table, histogram = NULL, log = FALSE) {
  counted <- c("left", "right", "n", "events")
  drawn <- c("mean_prob", "rate", "lower", "upper")
  data <- as_series(table, c(counted, drawn))
  range <- square_range(data, "mean_prob", log)
  points <- lift(data[data$n > 0, ], drawn, range[[1L]])
  bars <- if (is.null(histogram)) data else as_series(histogram, counted)
  # A histogram takes the colour of the table of its name or, failing that, of its position.
  named <- all(levels(bars$series) %in% levels(data$series))
  if (!named) {
    position <- (as.integer(bars$series) - 1L) %% nlevels(data$series) + 1L
    bars$series <- factor(levels(data$series)[position])
  }
  square_plot(points, range, log, "Observed rate") +
    histogram_layers(bars, range, log) +
    ggplot2::geom_linerange(columns_as(x = "mean_prob", ymin = "lower", ymax = "upper")) +
    ggplot2::geom_line(columns_as(x = "mean_prob", y = "rate"), linewidth = 0.4) +
    ggplot2::geom_point(columns_as(x = "mean_prob", y = "rate"), size = 2)
}

#' @rdname plot_calibration
#' @export
plot_smooth_curve <- function(table, log = FALSE) banded_plot(table, log, "Observed rate, smoothed")

#' @rdname plot_calibration
#' @export
plot_isotonic_curve <- function(table, log = FALSE) {
  banded_plot(table, log, "Observed rate, isotonic")
}

banded_plot <- function(table, log, label) {
  drawn <- c("prob", "rate", "lower", "upper")
  data <- as_series(table, drawn)
  range <- square_range(data, "prob", log)
  band <- columns_as(x = "prob", ymin = "lower", ymax = "upper")
  square_plot(lift(data, drawn, range[[1L]]), range, log, label) +
    ggplot2::geom_ribbon(band, alpha = 0.16, colour = NA) +
    ggplot2::geom_line(columns_as(x = "prob", y = "rate"), linewidth = 0.7)
}

square_range <- function(data, x, log) {
  if (!log) {
    return(c(0, 1))
  }
  floor <- log_floor(c(data[[x]], data$rate))
  c(floor, max(data[[x]], data$upper, 10 * floor, na.rm = TRUE))
}

square_plot <- function(data, range, log, label) {
  scales <- if (log) {
    powers <- 10^(ceiling(log10(range[[1L]])):0)
    list(ggplot2::scale_x_log10(), ggplot2::scale_y_log10(breaks = powers))
  } else {
    fifths <- 0:5 / 5
    list(ggplot2::scale_x_continuous(breaks = fifths), ggplot2::scale_y_continuous(breaks = fifths))
  }
  new_plot(data, "Predicted probability", label) +
    ggplot2::annotate("line", x = range, y = range, colour = grey, linetype = "dashed") +
    scales
}

histogram_layers <- function(data, range, log) {
  forward <- if (log) log10 else identity
  back <- if (log) function(y) 10^y else identity
  span <- diff(forward(range))
  baseline <- forward(range[[1L]]) - (strip_height + 0.03) * span
  left <- forward(clamp(data$left, range[[1L]], range[[2L]]))
  width <- pmax(forward(clamp(data$right, range[[1L]], range[[2L]])) - left, span / 100)
  half <- function(sign, count) {
    share <- stats::ave(count / width, data$series, FUN = function(x) x / max(x, 1e-300))
    data.frame(
      series = data$series, from = back(left), to = back(left + width), base = back(baseline),
      edge = back(baseline + sign * strip_height * span * share)
    )
  }
  list(
    ggplot2::geom_rect(
      columns_as(xmin = "from", xmax = "to", ymin = "base", ymax = "edge"),
      rbind(half(1, data$events), half(-1, data$n - data$events)),
      alpha = 0.55 / nlevels(data$series), colour = NA, show.legend = FALSE
    ),
    ggplot2::geom_hline(yintercept = back(baseline), colour = grey, linewidth = 0.2),
    ggplot2::annotate(
      "text",
      x = range[[2L]], y = back(baseline + c(1, -1) * strip_height * span / 2),
      label = c("events", "non-events"), hjust = 1, size = 2.8
    )
  )
}
