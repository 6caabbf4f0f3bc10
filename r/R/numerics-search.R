# Place many unsorted values among a few sorted knots.

search_grid <- 16384

# A function that counts the `knots` at or below each value, for `size` values in all.
knot_finder <- function(knots, size) {
  first <- knots[[1L]]
  span <- last(knots) - first
  if (size <= block_size || span < 0x1p-900) {
    return(function(x) findInterval(x, knots))
  }
  # A binary search mispredicts most of its branches. A grid and one comparison answer at once,
  # except in the few cells that hold several knots.
  cell <- function(x) as.integer((clamp(x, first, last(knots)) - first) * (search_grid / span) + 1)
  knots_in <- tabulate(cell(knots))
  answer <- replace(cumsum(knots_in), knots_in > 1L, NA)
  function(x) {
    nearest <- answer[cell(x)]
    found <- nearest - (x < knots[nearest])
    unsure <- which(is.na(found))
    found[unsure] <- findInterval(x[unsure], knots)
    found
  }
}
