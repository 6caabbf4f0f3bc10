# Fitted maps from a score to a calibrated probability.

# Stands for the infinite log of 0. Unlike infinity, a coefficient of 0 cancels it.
endless <- 0x1p1000
for_any_score <- c("platt", "isotonic")

new_calibrator <- function(method, counts, ...) {
  fields <- c(list(method = method, n = counts$size, events = counts$total_events), ...)
  structure(fields, class = "calparity_calibrator")
}

#' Use a calibrator
#'
#' @param object A calibrator.
#' @param x Scores or, for `print()`, a calibrator.
#' @param ... Not used.
#' @return `predict()`: the calibrated probability for each score. `coef()`: the coefficients.
#'   `summary()`: a data frame of them with their standard errors or, for an isotonic map, of its
#'   knots.
#' @name calibrator
#' @examples
#' fit <- fit_platt(c(1, 0, 0, 0, 1, 1, 1, 0), rep(c(0.2, 0.6), each = 4))
#' predict(fit, c(0.2, 0.6))
#' summary(fit)
#' @importFrom stats coef predict
#' @export
predict.calparity_calibrator <- function(object, x, ...) {
  if (missing(x) || ...length() > 0L) {
    stop_input("Call predict(fit, x) with the scores as `x`. It has no other arguments.")
  }
  x <- as_scores(x, "x", object$method %in% for_any_score)
  if (length(x) == 0L) {
    return(x)
  }
  line <- function(x) expit(object$level + object$slope * (x - object$centre))
  bounded <- function(curve) {
    blockwise(function(prob) clamp(curve(prob), object$lowest, object$highest), x)
  }
  switch(object$method,
    none = x + 0,
    platt = blockwise(line, x),
    isotonic = interpolate(x, object$knots, object$values),
    beta = bounded(function(prob) {
      low <- with_ends(portable_log, prob, -endless, 0)
      high <- with_ends(log1p_minus, prob, 0, -endless)
      expit(object$intercept + object$a * low - object$b * high)
    }),
    bounded(function(prob) line(with_ends(logit, prob, -endless, endless)))
  )
}

#' @rdname calibrator
#' @export
coef.calparity_calibrator <- function(object, ...) {
  unlist(object[intersect(c("intercept", "slope", "a", "b"), names(object))])
}

#' @rdname calibrator
#' @export
summary.calparity_calibrator <- function(object, ...) {
  if (object$method == "isotonic") {
    return(list2DF(list(score = object$knots, prob = object$values)))
  }
  estimate <- coef.calparity_calibrator(object)
  errors <- c(object[["intercept_se"]], object[["slope_se"]], rep(NA_real_, 3L))
  list2DF(list(
    term = as.character(names(estimate)), estimate = as.double(estimate),
    std_error = errors[seq_along(estimate)]
  ))
}

#' @export
format.calparity_calibrator <- function(x, ...) {
  heading <- sprintf(
    "Calibrator (%s), fitted on %.0f rows with %.0f events", x$method, x$n, x$events
  )
  if (x$method == "isotonic") {
    range <- sprintf("from %.6g to %.6g", x$values[[1L]], last(x$values))
    return(c(heading, sprintf("  %d knots, %s", length(x$knots), range)))
  }
  terms <- summary.calparity_calibrator(x)
  errors <- ifelse(is.na(terms$std_error), "", sprintf("  (SE %.3g)", terms$std_error))
  c(
    heading,
    sprintf("  %-9s %12.6g%s", terms$term, terms$estimate, errors),
    sprintf("  deviance  %12.6g", x[["deviance"]]),
    if (x$method == "platt") {
      "The coefficients are on the raw score, so 0 and 1 are not their targets."
    },
    if (any(c(x[["lowest"]], x[["highest"]]) != 0:1)) {
      sprintf("Predictions stay between %.6g and %.6g.", x$lowest, x$highest)
    },
    if (isTRUE(x[["slope"]] < 0)) {
      "The slope is negative, which reverses the ranking. Check the event."
    }
  )
}

#' @rdname calibrator
#' @export
print.calparity_calibrator <- function(x, ...) {
  writeLines(format(x))
  invisible(x)
}

log1p_minus <- function(prob) portable_log1p(-prob)

# Apply a function that is defined strictly between 0 and 1.
with_ends <- function(f, prob, at_zero, at_one) {
  if (min(prob) > 0 && max(prob) < 1) {
    return(f(prob))
  }
  values <- f(replace(prob, prob == 0 | prob == 1, 1 / 2))
  values[prob == 0] <- at_zero
  values[prob == 1] <- at_one
  values
}
