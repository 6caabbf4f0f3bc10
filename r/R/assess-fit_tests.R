# Tests and limits that set observed against expected events.

# Observed over expected events.
#
# The limits are Wilson's for the rate, at the effective size that the ratio's sandwich variance
# implies: plain Wilson limits ignore what the scores explain, and are too wide. The variance is
# at least the binomial one at the rescaled scores, since a few events can leave no residual.
oe_ratio <- function(counts, level) {
  n <- counts$size
  observed <- counts$total_events
  expected <- order_free_sum(counts$score, count_weights(counts))
  if (expected < 0x1p-900) {
    stop_no_estimate("no events are expected")
  }
  ratio <- observed / expected
  variance <- max(sum_over_counts(counts, function(score, n, events) {
    fitted <- ratio * score
    list(events * (1 - fitted)^2 + (n - events) * fitted^2, n * fitted * pmax.int(1 - fitted, 0))
  }))
  binomial <- observed * (n - observed) / n
  gain <- if (binomial > 0 && variance > 0x1p-100) binomial / variance else 1
  limits <- rate_columns(observed * gain, n * gain, level)
  lower <- min(limits$lower * n / expected, ratio)
  new_estimate(ratio, lower, max(limits$upper * n / expected, ratio), expected = 1)
}

spiegelhalter <- function(counts) {
  sums <- sum_over_counts(counts, function(score, n, events) {
    lever <- 1 - 2 * score
    expected <- n * score
    list((events - expected) * lever, lever * lever * expected * (1 - score))
  })
  if (sums[[2L]] == 0) {
    stop_no_estimate("every score is 0, 0.5 or 1")
  }
  z <- sums[[1L]] / sqrt(sums[[2L]])
  new_estimate(z, p_value = two_sided_p(z), expected = 0)
}

hosmer_lemeshow <- function(counts, groups, in_sample) {
  cells <- pool(counts, group_ends(counts, groups))
  degrees <- length(cells$n) - 2 * in_sample
  if (degrees < 1) {
    stop_no_estimate("there are fewer than 3 groups")
  }
  expected <- cells$n * cells$score
  excess <- cells$events - expected
  # A group of certain scores adds nothing, or infinity.
  statistic <- ordered_sum(ifelse(excess == 0, 0, excess^2 / (expected * (1 - cells$score))))
  note <- sprintf("groups: %d; degrees of freedom: %d", length(cells$n), degrees)
  sparse <- sum(expected < 1 | cells$n - expected < 1)
  if (sparse > 0L) {
    rough <- "the p-value is rough, as groups expect under 1 event or non-event"
    note <- sprintf("%s; %s: %d", note, rough, sparse)
  }
  p_value <- chi_square_p(statistic, degrees)
  new_estimate(statistic, p_value = p_value, note = note, expected = degrees)
}
