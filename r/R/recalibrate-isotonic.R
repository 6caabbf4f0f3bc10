#' Isotonic recalibration
#'
#' Fits the best non-decreasing map to any finite scores. It is linear between its blocks, and
#' keeps its end values outside them.
#'
#' @inheritParams fit_platt
#' @param centred Whether to shrink each block to one point, so that the map keeps the ranking of
#'   the scores.
#' @return A [calibrator] with `knots` and `values`.
#' @examples
#' predict(fit_isotonic(c(0, 1, 1), c(0.2, 0.4, 0.6)), c(0.1, 0.3, 0.7))
#' @export
fit_isotonic <- function(outcome, prob = NULL, centred = FALSE, event = NULL, weights = NULL) {
  counts <- as_sample(outcome, prob, event, weights, any_score = TRUE)$counts
  knots <- if (check_flag(centred, "centred")) centred_knots else isotonic_knots
  new_calibrator("isotonic", counts, knots(counts))
}

# Each block at its mean score; the outer two at the outermost scores, so nothing is flat.
centred_knots <- function(counts) {
  blocks <- pool_violators(counts$n, counts$events)
  outermost <- c(counts$score[[1L]], last(counts$score))
  scale <- if (max(abs(outermost)) > 0x1p900) 0x1p64 else 1 # or sums overflow
  counts$score <- counts$score / scale
  knots <- pool(counts, blocks$ends)$score * scale
  list(knots = replace(knots, c(1L, length(knots)), outermost), values = blocks$events / blocks$n)
}
