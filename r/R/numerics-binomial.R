# Binomial draws that both languages can repeat, which `rbinom()` does not allow.

# Draw events for cells of `n` rows at `prob`: a row for each resample, a column for each cell.
#
# Uniforms are inverted through one table of all the cells' distributions. Its running sums are in
# fixed point, so they are exact.
draw_events <- function(n, prob, resamples, seed) {
  mode <- pmin.int(floor((n + 1) * prob), n)
  reach <- (prob > 0 & prob < 1) * (ceiling(6 * sqrt(n * prob * (1 - prob))) + 6)
  first <- pmax.int(mode - reach, 0)
  sizes <- pmin.int(mode + reach, n) - first + 1
  ends <- cumsum(sizes)
  starts <- run_starts(ends)

  k <- seq_len(last(ends)) + rep(first - starts, sizes)
  odds <- rep(prob / pmax.int(1 - prob, 0x1p-53), sizes)
  ratio <- (rep(n, sizes) - k + 1) / pmax.int(k, 1) * odds
  log_mass <- cumsum(floor(blockwise(portable_log, clamp(ratio, 0x1p-60, 0x1p60)) * 0x1p28))
  peak <- log_mass[starts + mode - first]
  mass <- floor(blockwise(portable_exp, (log_mass - rep(peak, sizes)) / 0x1p28) * 0x1p28)

  running <- cumsum(mass)
  base <- running[starts] - mass[starts]
  each <- rep.int(resamples, length(n))
  uniforms <- with_stream(seed, stats::runif(length(n) * resamples))
  target <- rep.int(base, each) + floor(uniforms * rep.int(running[ends] - base, each))
  matrix(k[findInterval(target, running) + 1L], resamples)
}
