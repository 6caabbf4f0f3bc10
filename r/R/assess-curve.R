#' The calibration curve on fixed bins
#'
#' Bins are closed on the right, and the first holds its left edge. An empty bin stays, with a
#' missing rate.
#'
#' @inheritParams decile_table
#' @param bins A count of equal bins, or their edges.
#' @return A data frame with the columns of [decile_table()]; `left` and `right` are the edges.
#' @examples
#' calibration_curve(c(0, 1, 1), c(0.25, 0.3, 0.35))
#' @export
calibration_curve <- function(outcome, prob = NULL, bins = 10, level = 0.95, interval = "wilson",
                              event = NULL, weights = NULL) {
  counts <- as_sample(outcome, prob, event, weights)$counts
  list2DF(curve_columns(counts, bin_edges(bins), level, interval))
}

curve_columns <- function(counts, edges, level = 0.95, interval = "wilson") {
  ends <- bin_ends(counts, edges)
  cells <- pool(counts, ends)
  in_bins <- function(values, empty) replace(rep(empty, length(ends)), occupied(ends), values)
  n <- in_bins(cells$n, 0)
  events <- in_bins(cells$events, 0)
  c(
    list(
      group = seq_along(ends), left = edges[-length(edges)], right = edges[-1L],
      n = n, events = events, mean_prob = in_bins(cells$score, NA_real_)
    ),
    rate_columns(events, n, level, interval)
  )
}
