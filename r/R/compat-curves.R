#' Calibration tables as caret and scikit-learn give them
#'
#' `caret_calibration()` gives the table of `caret::calibration()`, in percent, with
#' Clopper-Pearson limits. As in caret, `Count` is a bin's events, an empty bin has a `Percent` of
#' 0, and given `cuts` gain 0 and 1. `sklearn_curve()` gives `prob_true` and `prob_pred` of
#' scikit-learn's `calibration_curve`, which drops empty bins. Neither needs the peer installed.
#'
#' @inheritParams score_counts
#' @param cuts A count of equal bins, or their edges.
#' @return A data frame with the peer's columns, and `event`.
#' @examples
#' caret_calibration(c(0, 1, 1), c(0.25, 0.3, 0.85), cuts = 4)
#' @export
caret_calibration <- function(outcome, prob = NULL, cuts = 11, event = NULL, weights = NULL) {
  counts <- as_sample(outcome, prob, event, weights)$counts
  edges <- unique(c(0, bin_edges(cuts, "cuts"), 1))
  curve <- curve_columns(counts, edges, interval = "clopper_pearson")
  bins <- length(curve$n)
  list2DF(list(
    calibModelVar = rep("prob", bins), bin = cut_labels(edges),
    Percent = replace(curve$rate, curve$n == 0, 0) * 100,
    Lower = curve$lower * 100, Upper = curve$upper * 100, Count = curve$events,
    midpoint = (curve$left + diff(edges) / 2) * 100, event = rep(event_name(outcome, event), bins)
  ))
}

# The labels of `cut()`: three digits, or as many as tell the edges apart.
cut_labels <- function(edges) {
  for (digits in 3:17) {
    texts <- sprintf("%.*g", digits, edges)
    if (!anyDuplicated(texts)) break
  }
  opening <- c("[", rep("(", length(edges) - 2L))
  paste0(opening, texts[-length(texts)], ",", texts[-1L], "]")
}

#' @rdname caret_calibration
#' @param n_bins,strategy The number of bins, and `"uniform"` or `"quantile"`.
#' @export
sklearn_curve <- function(outcome, prob = NULL, n_bins = 5, strategy = "uniform", event = NULL,
                          weights = NULL) {
  counts <- as_sample(outcome, prob, event, weights)$counts
  n_bins <- check_whole(n_bins, "n_bins")
  # NumPy's linspace, which differs from k / bins in the last bit.
  edges <- c((seq_len(n_bins) - 1) * (1 / n_bins), 1)
  if (check_choice(strategy, "strategy", c("uniform", "quantile")) == "quantile") {
    edges <- quantiles(counts$score, count_weights(counts), edges * 100 / 100) # as percentiles
  }
  cells <- pool(counts, bin_ends(counts, edges))
  list2DF(list(
    prob_true = cells$events / cells$n, prob_pred = cells$score,
    event = rep(event_name(outcome, event), length(cells$n))
  ))
}
