# The CORP reliability diagram: the isotonic fit, and the band that calibration allows.

max_resamples <- 10000
# Beyond this many rows a fit on every score is finer than the cells, and so noisier than the band.
max_unpooled_rows <- 100000

isotonic_knots <- function(counts) {
  blocks <- pool_violators(counts$n, counts$events)
  block_knots(counts$score, blocks$ends, blocks$events / blocks$n)
}

#' The CORP reliability diagram
#'
#' The isotonic fit, with a pointwise consistency band. The band surrounds the diagonal: it is
#' where the fit would lie if the scores were calibrated.
#'
#' @inheritParams smooth_curve
#' @param resamples Number of simulated data sets.
#' @param seed Seed of the simulation. The caller's own generator is left as it was.
#' @return A data frame with `prob`, `rate`, `lower` and `upper`.
#' @examples
#' prob <- (1:200) / 201
#' head(isotonic_curve(rbinom(200, 1, prob), prob))
#' @export
isotonic_curve <- function(outcome, prob = NULL, level = 0.95, points = 200, resamples = 400,
                           seed = 1, event = NULL, weights = NULL) {
  counts <- as_sample(outcome, prob, event, weights)$counts
  tail <- (1 - check_level(level)) / 2
  resamples <- check_whole(resamples, "resamples", 1, max_resamples)
  cells <- pool(counts, spread_ends(counts, check_whole(points, "points", 3, max_points)))
  drawn <- draw_events(cells$n, cells$score, resamples, check_seed(seed))
  fits <- matrix(nrow = length(cells$n), apply(drawn, 1L, function(events) {
    blocks <- pool_violators(cells$n, events)
    rep.int(blocks$events / blocks$n, increments(blocks$ends))
  }))
  sorted <- matrix(fits[order(row(fits), fits, method = "radix")], resamples)
  band <- apply(sorted, 2L, quantiles, NULL, c(tail, 1 - tail))
  fit <- isotonic_knots(if (counts$size <= max_unpooled_rows) counts else cells)
  list2DF(list(
    prob = cells$score, rate = interpolate(cells$score, fit$knots, fit$values),
    lower = band[1L, ], upper = band[2L, ]
  ))
}
