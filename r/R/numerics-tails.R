# Distribution functions from stats. What they return is in the close class.

two_sided_p <- function(z) 2 * stats::pnorm(-abs(z))

chi_square_p <- function(statistic, degrees) stats::pchisq(statistic, degrees, lower.tail = FALSE)

# The probability of `events` or more.
binomial_tail <- function(events, n, prob) stats::pbinom(events - 1, n, prob, lower.tail = FALSE)
