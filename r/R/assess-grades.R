#' Backtest rating grades
#'
#' Each grade's defaults against its mean PD, by rising PD, and last the portfolio's. In place of
#' rows, pass score counts by grade, from [score_counts()], [aggregated_counts()] or
#' [query_counts()] with `by`.
#'
#' @inheritParams decile_table
#' @param grade Each row's grade.
#' @return A data frame with `grade`, `n`, `events`, `mean_prob`, `rate`, `lower`, `upper`,
#'   `p_jeffreys` and `p_binomial`. A small p-value says that the PD is too low.
#' @examples
#' grade_backtest(aggregated_counts(c(0.01, 0.05), c(900, 400), c(8, 31), by = c("A", "B")))
#' @export
grade_backtest <- function(outcome, prob = NULL, grade = NULL, level = 0.95, interval = "wilson",
                           event = NULL, weights = NULL) {
  from_counts <- is_counts_list(outcome)
  if (is_counts(outcome) || (from_counts && sum(nzchar(names(outcome))) < length(outcome))) {
    stop_input("These score counts have no grades. Make them with `by`.")
  }
  if (from_counts) {
    check_counts_alone(prob, grade, event, weights)
    parts <- lapply(outcome, counts_to_rows)
    portfolio <- stack_rows(parts)
  } else {
    portfolio <- check_rows(outcome, prob, event, weights)
    parts <- split_rows(portfolio, grade, "grade")
  }
  totals <- as_columns(lapply(c(parts, list(portfolio)), grade_totals))
  order <- c(order(totals$mean_prob[seq_along(parts)], method = "radix"), length(parts) + 1L)
  totals <- lapply(c(list(grade = c(names(parts), "portfolio")), totals), `[`, order)
  n <- totals$n
  events <- totals$events
  # The libraries lose precision on subnormals.
  tested <- replace(totals$mean_prob, totals$mean_prob < 0x1p-1000, 0)
  list2DF(c(totals, rate_columns(events, n, level, interval), list(
    p_jeffreys = stats::pbeta(tested, events + 1 / 2, n - events + 1 / 2),
    p_binomial = binomial_tail(events, n, tested)
  )))
}

grade_totals <- function(rows) {
  events <- sum(if (is.null(rows$weight)) rows$is_event else rows$weight[rows$is_event])
  mean <- clamp(row_mean(rows, rows$score), min(rows$score), max(rows$score))
  list(n = rows$size, events = as.double(events), mean_prob = mean)
}
