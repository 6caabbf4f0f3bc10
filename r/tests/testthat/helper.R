simulated <- function(rows = 600L) {
  with_stream(1, {
    prob <- stats::plogis(stats::rnorm(rows, -1, 1.2))
    data.frame(outcome = stats::rbinom(rows, 1L, prob), prob = prob)
  })
}
