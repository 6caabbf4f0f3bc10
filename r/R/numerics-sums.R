# Sums that do not depend on the language: R adds in long double, and NumPy pairwise.

# Sum each vector of `terms(block)` over all blocks, in a fixed order.
# The blocks are added elementwise, and the result is folded in halves.
ordered_sums <- function(terms, blocks) {
  total <- NULL
  for (block in blocks) {
    values <- terms(block)
    size <- length(values[[1L]])
    width <- if (is.null(total)) power_of_two_above(size - 1 / 2) else length(total[[1L]])
    if (size < width) {
      values <- lapply(values, c, numeric(width - size))
    }
    total <- if (is.null(total)) values else Map(`+`, total, values)
  }
  sums <- length(total)
  total <- do.call(rbind, total)
  while (length(total) > sums) {
    half <- length(total) / 2
    total <- total[1:half] + total[(half + 1):(2 * half)]
  }
  as.vector(total)
}

# Add a few numbers or vectors from left to right.
ordered_sum <- function(values) {
  total <- values[[1L]]
  for (value in values[-1L]) {
    total <- total + value
  }
  total
}

# Sum `x * weight` over consecutive runs, with the same bits in any order within a run.
#
# `x` is peeled into fixed-point parts so coarse that each part's sums are exact. Whole-number
# weights therefore give the bits of repeated values. Peeling stops when what is left cannot reach
# the last bit of any total.
sums_by_run <- function(x, weight, ends) {
  rows <- if (is.null(weight)) increments(ends) else totals_by_run(weight, ends)
  total <- numeric(length(ends))
  repeat {
    largest <- max(max(x), -min(x))
    if (largest == 0) {
      return(total)
    }
    top <- power_of_two_above(largest * sum(rows))
    part <- x + 3 * top - 3 * top
    total <- total + totals_by_run(if (is.null(weight)) part else part * weight, ends)
    if (all(2 * top * rows <= abs(total))) {
      return(total)
    }
    x <- x - part
  }
}

order_free_sum <- function(x, weight = NULL) sums_by_run(x, weight, length(x))
