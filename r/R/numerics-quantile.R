# R's default (type 7) quantiles of sorted `values`, each repeated `n` times.
quantiles <- function(values, n, probs) {
  ranks <- cumsum(n)
  position <- (last(ranks) - 1) * probs
  below <- floor(position)
  around <- values[findInterval(c(below, ceiling(position)), ranks) + 1L]
  low <- around[seq_along(probs)]
  high <- around[-seq_along(probs)]
  share <- position - below
  # Measured from the nearer neighbour, as NumPy does: a bin's edge then falls on the same side.
  ifelse(share < 1 / 2, low + (high - low) * share, high - (high - low) * (1 - share))
}
