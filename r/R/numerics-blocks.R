# Work on long vectors in blocks that stay in the processor's cache.

# Part of the numerical contract: it fixes the order of the additions in `ordered_sums()`.
block_size <- 16384L

# The positions in each consecutive block of a vector.
block_positions <- function(size) {
  starts <- seq.int(1L, by = block_size, length.out = ceiling(size / block_size))
  lapply(starts, function(start) start:min(start + block_size - 1L, size))
}

# Apply an elementwise function block by block.
blockwise <- function(f, x) {
  if (length(x) <= block_size) {
    return(f(x))
  }
  unlist(lapply(block_positions(length(x)), function(i) f(x[i])))
}

# Add whole numbers over the consecutive, non-empty runs that stop at each of `ends`.
totals_by_run <- function(counts, ends) {
  if (length(ends) == 1L) sum(counts) else increments(cumsum(counts)[ends])
}

run_starts <- function(ends) c(0L, ends[-length(ends)]) + 1L

increments <- function(x) x - c(0, x[-length(x)])

last <- function(x) x[[length(x)]]
