#' Compare two models on the same rows
#'
#' Brier score, log loss and AUC of each model, with paired limits for `a - b`.
#'
#' @inheritParams decile_table
#' @param outcome Observed outcomes.
#' @param prob_a,prob_b The two models' probabilities.
#' @return A data frame with `metric`, `a`, `b`, `difference`, `lower`, `upper`, `p_value` and
#'   `note`.
#' @examples
#' compare_models(c(0, 0, 1, 1, 0), c(0.1, 0.4, 0.35, 0.8, 0.2), c(0.3, 0.2, 0.6, 0.5, 0.7))
#' @export
compare_models <- function(outcome, prob_a, prob_b, level = 0.95, event = NULL, weights = NULL) {
  if (is_counts(outcome)) {
    stop_input("Score counts do not pair two models. Pass the rows, with any weights.")
  }
  a <- check_rows(outcome, prob_a, event, weights, name = "prob_a")
  b <- check_rows(outcome, prob_b, event, weights, name = "prob_b")
  z <- z_for(level)
  contrasts <- list(
    brier = paired_contrast(a, squared_errors(a), squared_errors(b), z),
    log_loss = log_loss_contrast(a, b, z),
    auc = if_estimable(auc_contrast(a, b, z), function(cause) {
      new_contrast(NA_real_, NA_real_, missing_estimate(cause))
    })
  )
  list2DF(c(list(metric = names(contrasts)), as_columns(contrasts)))
}

new_contrast <- function(a, b, difference) {
  c(list(a = a, b = b, difference = difference$estimate), difference[2:5])
}

paired_contrast <- function(rows, loss_a, loss_b, z) {
  change <- mean_and_error(rows, loss_a - loss_b)
  new_contrast(row_mean(rows, loss_a), row_mean(rows, loss_b), wald(change$mean, change$error, z))
}

log_loss_contrast <- function(a, b, z) {
  impossible <- c(impossible_rows(a), impossible_rows(b))
  if (all(impossible == 0)) {
    return(paired_contrast(a, log_losses(a), log_losses(b), z))
  }
  loss_a <- log_loss_estimate(a)$estimate
  loss_b <- log_loss_estimate(b)$estimate
  note <- sprintf(
    "rows with a wrong score of 0 or 1: %.0f in a, %.0f in b", impossible[[1L]], impossible[[2L]]
  )
  new_contrast(loss_a, loss_b, new_estimate(loss_a - loss_b, note = note))
}

auc_contrast <- function(a, b, z) {
  placed_a <- row_placements(a)
  placed_b <- row_placements(b)
  in_events <- which(a$is_event)
  in_others <- which(!a$is_event)
  events <- take_rows(a, in_events)
  others <- take_rows(a, in_others)
  auc_a <- row_mean(events, placed_a[in_events])
  auc_b <- row_mean(events, placed_b[in_events])
  squares <- (placed_a - placed_b - (auc_a - auc_b))^2
  error <- delong_error(
    order_free_sum(squares[in_events], events$weight),
    order_free_sum(squares[in_others], others$weight),
    events$size, others$size
  )
  new_contrast(auc_a, auc_b, wald(auc_a - auc_b, error, z))
}

row_placements <- function(rows) {
  if (is_heavily_tied(rows$score)) {
    counts <- count_rows(rows)
    at <- match(rows$score, counts$score)
  } else {
    order <- order(rows$score, method = "radix")
    counts <- count_rows(rows, order)
    at <- order
    at[order] <- rep.int(seq_along(counts$score), increments(tie_ends(rows$score[order])))
  }
  placed <- placements(counts)(seq_along(counts$score))
  c(placed$above, placed$below)[at + length(counts$score) * rows$is_event]
}
