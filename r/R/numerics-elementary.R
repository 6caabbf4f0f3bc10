# exp and log from IEEE 754 operations alone, since libraries differ in the last bit.

# log(2) in two parts. The first has 32 bits, so that its multiples are exact.
ln2_high <- 0x1.62e42feep-1
ln2_low <- 0x1.a39ef35793c76p-33
ln2 <- ln2_high + ln2_low
sqrt_half <- sqrt(1 / 2)

exp_steps <- 256 # table entries for each doubling of exp
lowest_power <- -1077
powers_of_two <- c(0, 0, 0, rev(cumprod(rep(1 / 2, 1074))), 1, cumprod(rep(2, 1023)), Inf)
log_series <- 2 / seq(21, 3, by = -2)

exp_table <- local({
  x <- (seq_len(exp_steps) - 1) * (ln2 / exp_steps)
  fractions <- 1
  for (term in 20:1) {
    fractions <- 1 + fractions * x / term
  }
  rep(powers_of_two, each = exp_steps) * fractions
})

# Horner's rule, highest power first.
polynomial <- function(coefficients, x) {
  value <- coefficients[[1L]]
  for (coefficient in coefficients[-1L]) {
    value <- value * x + coefficient
  }
  value
}

power_of_two_above <- function(x) powers_of_two[[sum(powers_of_two <= x) + 1L]]

clamp <- function(x, low, high) {
  if (min(x) < low) x[x < low] <- low
  if (max(x) > high) x[x > high] <- high
  x
}

# exp(x) within 2 ulp, after `x` is clamped to [-limit, limit].
portable_exp <- function(x, limit = 746) {
  x <- clamp(x, -limit, min(limit, 710))
  k <- x * (exp_steps / ln2) + 0x1.8p52 - 0x1.8p52 # rounds to the nearest whole number
  rest <- x - k * (ln2_high / exp_steps) - k * (ln2_low / exp_steps)
  ((((1 / 24 * rest + 1 / 6) * rest + 1 / 2) * rest + 1) * rest + 1) *
    exp_table[k + (1 - lowest_power * exp_steps)]
}

# log(x) within 2 ulp, for positive finite `x` below 2^1023.
portable_log <- function(x) {
  # The library's log only guesses the power of two; comparisons settle it.
  power <- log(x) / ln2 + 0x1.8p52 - 0x1.8p52
  mantissa <- x / powers_of_two[power + (1 - lowest_power)]
  if (min(mantissa) < sqrt_half || max(mantissa) >= 2 * sqrt_half) {
    power <- power - (mantissa < sqrt_half) + (mantissa >= 2 * sqrt_half)
    mantissa <- x / powers_of_two[power + (1 - lowest_power)]
  }
  f <- mantissa - 1
  s <- f / (2 + f)
  square <- s * s
  power * ln2_high + (f - s * (f - square * polynomial(log_series, square)) + power * ln2_low)
}

# log(1 + x), with what the addition rounded away put back.
portable_log1p <- function(x) {
  rounded <- 1 + x
  portable_log(rounded) + (x - (rounded - 1)) / rounded
}

expit <- function(x) 1 / (1 + portable_exp(-x))

# The log odds of probabilities strictly between 0 and 1.
logit <- function(prob) portable_log(prob / (1 - prob))
