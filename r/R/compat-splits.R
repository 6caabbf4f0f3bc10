#' R's and caret's random draws
#'
#' These give what `sample(n, size)`, `caret::createDataPartition(factor(outcome), p = p)` and
#' `caret::createFolds(factor(outcome), k = k)` give after `set.seed(seed)`, and leave the caller's
#' generator as it was. Their twins in Python draw the same rows.
#'
#' @param n,size The population and the number to draw.
#' @param seed The seed.
#' @param sample_kind `"Rounding"` is the sampler of R before 3.6.
#' @return Positions, counted from 1: those drawn, the training rows, or a list of each fold's
#'   held-out rows.
#' @examples
#' r_sample(10, 3, seed = 123)
#' @export
r_sample <- function(n, size, seed, sample_kind = "Rejection") {
  n <- check_whole(n, "n", 1, 2^31 - 1)
  size <- check_whole(size, "size", 0, n)
  with_sampler(seed, sample_kind, sample.int(n, size))
}

#' @rdname r_sample
#' @param outcome Each row's class.
#' @param p The share of rows to train on.
#' @export
caret_partition <- function(outcome, p, seed, sample_kind = "Rejection") {
  classes <- class_rows(outcome, declared_order = TRUE)
  if (!(is_number(p) && p > 0 && p <= 1)) {
    stop_input("`p` must be the share of rows to train on, such as 0.75.")
  }
  draw <- function(rows) if (length(rows) == 1L) rows else sample(rows, ceiling(length(rows) * p))
  sort.int(unlist(with_sampler(seed, sample_kind, lapply(classes, draw))), method = "radix")
}

#' @rdname r_sample
#' @param k The number of folds.
#' @export
caret_folds <- function(outcome, k, seed, sample_kind = "Rejection") {
  classes <- class_rows(outcome, declared_order = FALSE)
  k <- check_whole(k, "k", 2)
  fold <- seq_len(sum(lengths(classes)))
  deal <- function(size) {
    dealt <- c(rep(seq_len(k), size %/% k), sample.int(k, size %% k))
    if (size >= k) sample(dealt) else dealt
  }
  with_sampler(seed, sample_kind, if (k < length(fold)) {
    fold[unlist(classes)] <- unlist(lapply(lengths(classes), deal))
  })
  unname(split(seq_along(fold), fold))
}

with_sampler <- function(seed, sample_kind, expr) {
  check_choice(sample_kind, "sample_kind", c("Rejection", "Rounding"))
  seed <- check_seed(seed)
  with_stream(seed, expr, sample_kind)
}

# Each class's rows. caret partitions in a factor's order, but folds in the order of the text.
class_rows <- function(outcome, declared_order) {
  labels <- as_labels(outcome, "outcome")
  refuse_missing(labels$codes, "outcome")
  if (length(labels$names) == 0L) {
    stop_input(no_rows)
  }
  order <- if (declared_order) c(labels$declared, labels$names) else sort_words(labels$names)
  lapply(match(intersect(order, labels$names), labels$names), function(i) which(labels$codes == i))
}
