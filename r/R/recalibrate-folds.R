# Stratified random folds that depend on the score counts alone, and so not on row order.

# Single rows, a random sample of about `max_rows` where there are more, and their folds.
draw_folds <- function(counts, folds, max_rows, seed) {
  cells <- counts_to_rows(counts)
  with_stream(seed, {
    position <- if (counts$size <= max_rows) {
      seq_len(counts$size) - 1
    } else {
      # Geometric gaps keep each row with the same chance, without visiting the rest.
      uniforms <- stats::runif(max_rows + max_rows %/% 8 + 100)
      gaps <- floor(blockwise(portable_log, uniforms) / portable_log1p(-max_rows / counts$size)) + 1
      cumsum(gaps) - 1
    }
    index <- findInterval(position[position < counts$size], cumsum(cells$weight)) + 1L
    rows <- new_rows(cells$score[index], cells$is_event[index])
    shuffled <- order(stats::runif(length(index)) + rows$is_event, method = "radix")
    list(rows = rows, fold = replace(index, shuffled, rep_len(seq_len(folds), length(index))))
  })
}
