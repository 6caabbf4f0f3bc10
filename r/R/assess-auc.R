# The area under the ROC curve, by DeLong's placements.

# At each score, the share of non-events below it and of events above it; ties count half.
placements <- function(counts) {
  check_both_classes(counts)
  others <- counts$n - counts$events
  list(
    below = (cumsum(others) - others / 2) / (counts$size - counts$total_events),
    above = (counts$total_events - cumsum(counts$events) + counts$events / 2) / counts$total_events
  )
}

# The standard error, from each class's sum of squared deviations of its placements.
delong_error <- function(event_squares, other_squares, events, others) {
  if (min(events, others) < 2) {
    return(NA_real_)
  }
  sqrt(event_squares / (events - 1) / events + other_squares / (others - 1) / others)
}

auc_and_error <- function(counts) {
  placed <- placements(counts)
  blocks <- count_blocks(
    n = counts$n, events = counts$events, below = placed$below, above = placed$above
  )
  auc <- ordered_sums(function(b) list(b$events * b$below), blocks) / counts$total_events
  squares <- ordered_sums(function(b) {
    list(b$events * (b$below - auc)^2, (b$n - b$events) * (b$above - auc)^2)
  }, blocks)
  others <- counts$size - counts$total_events
  list(auc = auc, error = delong_error(squares[[1L]], squares[[2L]], counts$total_events, others))
}
