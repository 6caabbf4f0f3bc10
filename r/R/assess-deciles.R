tie_rules <- c("together", "row_order")

#' Groups of equal size, and their table
#'
#' Sorted rank `r`, from 0, goes to group `floor(r * groups / n) + 1`. Tied scores share the group
#' of their middle rank, and groups left empty are omitted.
#'
#' @inheritParams score_counts
#' @inheritParams wilson_interval
#' @param groups Number of groups.
#' @param ties `"row_order"` splits tied scores by position. It needs plain rows.
#' @param interval `"wilson"`, `"clopper_pearson"` or `"jeffreys"`.
#' @return `decile_table()`: a data frame with `group`, `left` and `right` (its lowest and highest
#'   score), `n`, `events`, `mean_prob`, `rate`, `lower` and `upper`. `decile_groups()`: each row's
#'   group.
#' @examples
#' decile_table(c(0, 0, 1, 1, 1), c(0.1, 0.1, 0.1, 0.9, 0.9), groups = 4)
#' @export
decile_table <- function(outcome, prob = NULL, groups = 10, ties = "together", level = 0.95,
                         interval = "wilson", event = NULL, weights = NULL) {
  sample <- as_sample(outcome, prob, event, weights)
  groups <- check_whole(groups, "groups")
  counts <- if (check_choice(ties, "ties", tie_rules) == "together") {
    sample$counts
  } else if (is.null(weights) && !is_counts(outcome)) {
    sort_rows(sample$rows)
  } else {
    stop_input('Splitting ties by row order needs plain rows. Use ties="together".')
  }
  ends <- group_ends(counts, groups)
  used <- occupied(ends)
  cells <- pool(counts, ends)
  list2DF(c(
    list(
      group = used, left = counts$score[run_starts(ends)[used]], right = counts$score[ends[used]],
      n = cells$n, events = cells$events, mean_prob = cells$score
    ),
    rate_columns(cells$events, cells$n, level, interval)
  ))
}

#' @rdname decile_table
#' @export
decile_groups <- function(prob, groups = 10, ties = "together") {
  score <- as_scores(prob)
  groups <- check_whole(groups, "groups")
  if (length(score) == 0L) {
    stop_input(no_rows)
  }
  if (check_choice(ties, "ties", tie_rules) == "row_order") {
    result <- integer(length(score))
    ranked <- floor((seq_along(score) - 1) * groups / length(score)) + 1
    return(replace(result, order(score, method = "radix"), as.integer(ranked)))
  }
  counts <- count_rows(new_rows(score, logical(length(score))))
  starts <- run_starts(group_ends(counts, groups))
  lowest <- counts$score[starts[starts <= length(counts$score)]]
  blockwise(knot_finder(lowest, length(score)), score)
}
