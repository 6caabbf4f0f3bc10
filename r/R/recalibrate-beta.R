#' Beta calibration
#'
#' Fits `logit P = intercept + a * log(prob) - b * log(1 - prob)`, with `a` and `b` not negative,
#' so that the map is monotone. Scores of exactly 0 and 1 are treated as in [fit_logistic()].
#'
#' @inheritParams score_counts
#' @return A [calibrator] with `intercept`, `a` and `b`.
#' @examples
#' prob <- (1:200) / 201
#' fit_beta(rbinom(200, 1, prob^2), prob)
#' @export
fit_beta <- function(outcome, prob = NULL, event = NULL, weights = NULL) {
  counts <- as_sample(outcome, prob, event, weights)$counts
  fitted <- monotone_coefficients(interior(counts))
  coef <- replace(c(intercept = 0, a = 0, b = 0), names(fitted), fitted)
  bound_by_certain_scores(new_calibrator("beta", counts, coef), counts)
}

# Both terms if neither falls; else the better single term that rises; else a constant.
monotone_coefficients <- function(counts) {
  start <- overall_logit(counts)
  centre <- standardise(counts)$centre
  rises <- function(fit) !is.null(fit) && all(fit$coef[-1L] >= 0)
  both <- if (length(counts$score) > 2L) {
    if_estimable(fit_beta_terms(c("a", "b"), counts, centre, start))
  }
  if (rises(both)) {
    return(both$named)
  }
  rising <- Filter(rises, lapply(c("a", "b"), fit_beta_terms, counts, centre, start))
  if (length(rising) == 0L) {
    return(c(intercept = start))
  }
  deviance <- vapply(rising, function(fit) logistic_deviance(fit$model, fit$coef), 0)
  rising[[which.min(deviance)]]$named
}

fit_beta_terms <- function(names, counts, centre, start) {
  terms <- list(a = portable_log, b = function(prob) -log1p_minus(prob))[names]
  at_centre <- vapply(terms, function(term) term(centre), 0)
  design <- function(prob) c(list(NULL), Map(function(term, at) term(prob) - at, terms, at_centre))
  model <- model_of(counts, function(prob) unname(design(prob)))
  coef <- solve_logistic(model, c(start, numeric(length(names))))$coef
  intercept <- ordered_sum(c(coef[[1L]], -coef[-1L] * at_centre))
  named <- stats::setNames(c(intercept, coef[-1L]), c("intercept", names))
  list(named = named, model = model, coef = coef)
}
