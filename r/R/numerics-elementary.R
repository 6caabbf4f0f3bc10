# exp and log from IEEE 754 operations alone, since libraries differ in the last bit.

# log(2) in two parts. The first has 32 bits, so that its multiples are exact.
ln2_high <- 0x1.62e42feep-1
ln2_low <- 0x1.a39ef35793c76p-33
ln2 <- ln2_high + ln2_low
sqrt_half <- sqrt(1 / 2)

exp_steps <- 256L # table entries for each doubling of exp
lowest_power <- -1077L
powers_of_two <- c(0, 0, 0, rev(cumprod(rep(1 / 2, 1074))), 1, cumprod(rep(2, 1023)), Inf)

exp_table <- local({
  x <- (seq_len(exp_steps) - 1) * (ln2 / exp_steps)
  fractions <- 1
  for (term in 20:1) {
    fractions <- 1 + fractions * x / term
  }
  pmin(rep(powers_of_two, each = exp_steps) * fractions, .Machine$double.xmax)
})

power_of_two_above <- function(x) powers_of_two[[sum(powers_of_two <= x) + 1L]]

clamp <- function(x, low, high) {
  if (min(x) < low) x[x < low] <- low
  if (max(x) > high) x[x > high] <- high
  x
}

# exp(x) within 2 ulp, after `x` is clamped to [-limit, limit]; NULL where it cannot be outside.
# The series are written out here and in the log, since R then needs no memory for each term.
portable_exp <- function(x, limit = 746) {
  if (!is.null(limit)) {
    x <- clamp(x, -limit, min(limit, 710))
  }
  k <- x * (exp_steps / ln2) + 0x1.8p52 - 0x1.8p52 # rounds to the nearest whole number
  rest <- x - k * (ln2_high / exp_steps) - k * (ln2_low / exp_steps)
  nearest <- exp_table[as.integer(k) + (1L - lowest_power * exp_steps)]
  (((1 / 24 * rest + 1 / 6) * rest + 1 / 2) * rest + 1) * rest * nearest + nearest
}

# log(x) within 2 ulp, for positive finite `x` below 2^1023.
portable_log <- function(x) {
  # The library's log only guesses the power of two; comparisons settle it.
  power <- log(x) * (1 / ln2) + 0x1.8p52 - 0x1.8p52
  f <- x / powers_of_two[as.integer(power) + (1L - lowest_power)] - 1
  if (min(f) < sqrt_half - 1 || max(f) >= 2 * sqrt_half - 1) {
    power <- power - (f < sqrt_half - 1) + (f >= 2 * sqrt_half - 1)
    f <- x / powers_of_two[power + (1L - lowest_power)] - 1
  }
  s <- f / (2 + f)
  z <- s * s
  series <- (((2 / 21 * z + 2 / 19) * z + 2 / 17) * z + 2 / 15) * z + 2 / 13
  series <- (((((series * z + 2 / 11) * z + 2 / 9) * z + 2 / 7) * z + 2 / 5) * z + 2 / 3) * z
  power * ln2_high + (f - s * (f - series) + power * ln2_low)
}

# log(1 + x), with what the addition rounded away put back.
portable_log1p <- function(x) {
  rounded <- 1 + x
  portable_log(rounded) + (x - (rounded - 1)) / rounded
}

log1p_steps <- 4096
log1p_table <- portable_log(1 + 0:log1p_steps / log1p_steps)

# log(1 + x) for `x` from 0 to 1, where a table makes it twice as fast.
log1p_near <- function(x) {
  steps <- x * log1p_steps
  k <- as.integer(steps)
  rest <- (steps - k) / (k + log1p_steps)
  (((1 / 5 * rest - 1 / 4) * rest + 1 / 3) * rest - 1 / 2) * rest * rest + rest +
    log1p_table[k + 1L]
}

expit <- function(x) 1 / (1 + portable_exp(-x))

# The log odds of probabilities strictly between 0 and 1.
logit <- function(prob) portable_log(prob / (1 - prob))
