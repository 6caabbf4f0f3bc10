# What a threshold does: a row is positive when `prob >= threshold`.

# The confusion matrix at each threshold; by default at every score, and at infinity.
confusion_columns <- function(counts, threshold = NULL) {
  fn <- c(0, cumsum(counts$events))
  tn <- c(0, cumsum(counts$n)) - fn
  if (is.null(threshold)) {
    threshold <- c(counts$score, Inf)
  } else {
    below <- findInterval(threshold, counts$score, left.open = TRUE) + 1L
    fn <- fn[below]
    tn <- tn[below]
  }
  others <- counts$size - counts$total_events
  list(threshold = threshold, tp = counts$total_events - fn, fp = others - tn, tn = tn, fn = fn)
}
