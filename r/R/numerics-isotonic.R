# Isotonic regression of event rates, and the piecewise linear map that it gives.

# One low rate after a long rise takes a pass for each block, so a stack finishes the job.
max_passes <- 24L
local_passes <- 2L

# Pool neighbours until the rates rise strictly. Returns each block's end, rows and events.
pool_violators <- function(n, events) {
  blocks <- list(ends = seq_along(n), n = n, events = events)
  if (length(n) > block_size) {
    # Pooling may be done in any order, so start with stretches that fit the cache.
    stretch <- function(i) pool_in_passes(local_passes, i, n[i], events[i])
    blocks <- do.call(Map, c(f = c, lapply(block_positions(length(n)), stretch)))
  }
  blocks <- do.call(pool_in_passes, c(max_passes, blocks))
  unfinished <- is.unsorted(blocks$events / blocks$n, strictly = TRUE)
  if (unfinished) do.call(pool_on_stack, blocks) else blocks
}

pool_in_passes <- function(passes, ends, n, events) {
  for (pass in seq_len(passes)) {
    rate <- events / n
    kept <- which(rate < c(rate[-1L], Inf))
    if (length(kept) == length(n)) {
      break
    }
    ends <- ends[kept]
    n <- totals_by_run(n, kept)
    events <- totals_by_run(events, kept)
  }
  list(ends = ends, n = n, events = events)
}

pool_on_stack <- function(ends, n, events) {
  top <- 0L
  for (i in seq_along(n)) {
    rows <- n[[i]]
    hits <- events[[i]]
    while (top > 0L && events[[top]] / n[[top]] >= hits / rows) {
      rows <- rows + n[[top]]
      hits <- hits + events[[top]]
      top <- top - 1L
    }
    top <- top + 1L
    ends[[top]] <- ends[[i]]
    n[[top]] <- rows
    events[[top]] <- hits
  }
  list(ends = ends[1:top], n = n[1:top], events = events[1:top])
}

# The corners of the fit: each block's lowest and highest score, at the block's rate.
block_knots <- function(score, ends, rate) {
  x <- as.vector(rbind(score[run_starts(ends)], score[ends]))
  distinct <- !duplicated(x)
  list(knots = x[distinct], values = rep(rate, each = 2L)[distinct])
}

# Linear between the knots, and the end values outside them.
interpolate <- function(x, knots, values) {
  width <- c(diff(knots), 1)
  following <- c(values[-1L], last(values))
  rise <- following - values
  locate <- knot_finder(knots, length(x))
  blockwise(function(x) {
    x <- clamp(x, knots[[1L]], last(knots))
    i <- locate(x)
    pmin.int(values[i] + (x - knots[i]) / width[i] * rise[i], following[i])
  }, x)
}
