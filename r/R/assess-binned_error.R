# The expected and the maximum calibration error, and their noise under perfect calibration.

# One binomial for a wide bin would overstate the noise, so bins are cut again at these edges.
narrow_edges <- (1:25) / 25

# ECE and MCE: first the observed value, then one for each calibrated resample.
binned_errors <- function(counts, ends, resamples, seed) {
  ends <- ends[occupied(ends)]
  narrow <- sort.int(setdiff(c(ends, findInterval(narrow_edges, counts$score)), 0L))
  cells <- pool(counts, narrow)
  to <- match(ends, narrow)
  bins <- pool(cells, to)
  drawn <- draw_events(cells$n, cells$score, resamples, seed)
  gaps <- Map(
    function(from, to, events, expected) {
      abs(c(events, rowSums(drawn[, from:to, drop = FALSE])) - expected)
    },
    run_starts(to), to, bins$events, bins$n * bins$score
  )
  list(ece = ordered_sum(gaps) / counts$size, mce = do.call(pmax.int, Map(`/`, gaps, bins$n)))
}
