# What every plot shares: its series, their colours, and the theme.

# Okabe and Ito's colours, which colour-blind readers can tell apart, without their pale yellow.
series_colours <- c("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
series_shapes <- c(16, 17, 15, 18, 6, 3)
grey <- "#777777"

# One table, or a named list of them, as one data frame with the factor `series`.
as_series <- function(table, columns) {
  need_package("ggplot2")
  tables <- if (is.data.frame(table)) list(model = table) else table
  fits <- function(part) is.data.frame(part) && all(columns %in% names(part))
  if (is.null(names(tables)) || !all(vapply(tables, fits, NA))) {
    stop_input("`table` must be a table with the columns %s, or several by name.", quoted(columns))
  }
  series <- factor(rep(names(tables), vapply(tables, nrow, 0L)), unique(names(tables)))
  list2DF(c(as_columns(lapply(tables, `[`, columns)), list(series = series)))
}

# Map aesthetics to columns that are named as text.
columns_as <- function(...) do.call(ggplot2::aes, lapply(list(...), as.name))

new_plot <- function(data, x, y) {
  count <- nlevels(data$series)
  guide <- if (count > 1L) "legend" else "none"
  ggplot2::ggplot(data, columns_as(colour = "series", fill = "series", shape = "series")) +
    ggplot2::scale_discrete_manual(
      c("colour", "fill"),
      name = NULL, values = rep_len(series_colours, count), guide = guide
    ) +
    ggplot2::scale_shape_manual(
      name = NULL, values = rep_len(series_shapes, count), guide = guide
    ) +
    ggplot2::labs(x = x, y = y) +
    ggplot2::theme_minimal() +
    ggplot2::theme(legend.position = "bottom", panel.grid.minor = ggplot2::element_blank())
}

# Where a log scale draws what is 0.
log_floor <- function(values) min(values[values > 0], 1 / 10, na.rm = TRUE) / 2

lift <- function(data, columns, floor) replace(data, columns, lapply(data[columns], pmax, floor))
