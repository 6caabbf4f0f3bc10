#' Decision curve
#'
#' Net benefit, `(tp - fp * t / (1 - t)) / n`, at each threshold `t`, against treating all and
#' treating none.
#'
#' @inheritParams score_counts
#' @param thresholds Thresholds below 1; by default 0.01 to 0.99.
#' @return A data frame with `threshold`, `tp`, `fp`, `tn`, `fn`, `net_benefit`, `treat_all` and
#'   `treat_none`.
#' @examples
#' decision_curve(c(0, 0, 1, 1), c(0.1, 0.4, 0.35, 0.8), thresholds = c(0.2, 0.5))
#' @export
decision_curve <- function(outcome, prob = NULL, thresholds = NULL, event = NULL, weights = NULL) {
  counts <- as_sample(outcome, prob, event, weights)$counts
  at <- if (is.null(thresholds)) (1:99) / 100 else as_scores(thresholds, "thresholds") + 0
  refuse(at == 1, "thresholds", "equal to 1", "Use thresholds below 1.")
  columns <- confusion_columns(counts, at)
  odds <- at / (1 - at)
  n <- counts$size
  list2DF(c(columns, list(
    net_benefit = (columns$tp - columns$fp * odds) / n,
    treat_all = (counts$total_events - (n - counts$total_events) * odds) / n,
    treat_none = numeric(length(at))
  )))
}
