# Evaluate `expr` on the Mersenne Twister at `seed`, and leave the caller's generator as it was.
with_stream <- function(seed, expr, sample_kind = "Rejection") {
  home <- globalenv()
  state <- home[[".Random.seed"]]
  kinds <- RNGkind()
  on.exit({
    # R warns whenever the "Rounding" sampler is chosen.
    suppressWarnings(RNGkind(kinds[[1L]], sample.kind = kinds[[3L]]))
    if (is.null(state)) rm(".Random.seed", envir = home) else home[[".Random.seed"]] <- state
  })
  suppressWarnings(set.seed(seed, "Mersenne-Twister", sample.kind = sample_kind))
  expr
}
