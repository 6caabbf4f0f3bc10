# R's default (type 7) quantiles of `values`, each repeated `n` times (NULL: once).
quantiles <- function(values, n, probs, sorted = TRUE) {
  position <- ((if (is.null(n)) length(values) else sum(n)) - 1) * probs
  below <- floor(position)
  ranks <- c(below, ceiling(position))
  around <- if (is.null(n)) {
    (if (sorted) values else sort.int(values, partial = unique(ranks + 1)))[ranks + 1]
  } else {
    order <- if (sorted) seq_along(values) else order(values, method = "radix")
    values[order[findInterval(ranks, cumsum(n[order])) + 1L]]
  }
  low <- around[seq_along(probs)]
  high <- around[-seq_along(probs)]
  share <- position - below
  # Measured from the nearer neighbour, as NumPy does: a bin's edge then falls on the same side.
  ifelse(share < 1 / 2, low + (high - low) * share, high - (high - low) * (1 - share))
}
