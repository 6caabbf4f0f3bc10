# A smooth calibration curve: a restricted cubic spline in the logit of the score.

max_points <- 200
# The rows of the rarer class that a spline needs, and the quantiles at which its knots then lie.
knot_rules <- list(
  list(needed = 100, probs = c(1, 7, 13, 19) / 20),
  list(needed = 20, probs = c(1, 5, 9) / 10)
)

# The truncated power basis that is linear beyond the outer knots, which are mapped to 0 and 1.
spline_design <- function(knots) {
  span <- last(knots) - knots[[1L]]
  inner <- (knots[-length(knots)] - knots[[1L]]) / span
  function(x) {
    u <- (x - knots[[1L]]) / span
    cube_above <- function(knot) {
      above <- u - knot
      (abs(above) + above) / 2 * above * above
    }
    outer <- cube_above(1)
    term <- function(knot) (cube_above(knot) - outer) / (1 - knot)
    tail <- term(last(inner))
    c(list(NULL, u), lapply(inner[-length(inner)], function(knot) term(knot) - tail))
  }
}

# The most flexible curve that the data support: 4 knots, 3 knots, a line or a constant.
fit_spline <- function(logits) {
  start <- overall_logit(logits)
  fit <- function(design, size) {
    c(solve_logistic(model_of(logits, design), c(start, numeric(size - 1L))), design = design)
  }
  if (logits$score[[1L]] == last(logits$score)) {
    return(fit(function(x) list(NULL), 1L))
  }
  line <- line_design(standardise(logits))
  rarer <- min(logits$total_events, logits$size - logits$total_events)
  for (rule in knot_rules) {
    knots <- quantiles(logits$score, count_weights(logits), rule$probs)
    if (rarer >= rule$needed && length(logits$score) >= length(knots) && all(diff(knots) > 0)) {
      spline <- if_estimable(fit(spline_design(knots), length(knots)))
      if (!is.null(spline)) {
        return(spline)
      }
    }
  }
  fit(line, 2L)
}

spline_log_odds <- function(spline, x) {
  eta <- linear_predictor(spline$coef, spline$design(x))
  if (length(eta) == length(x)) eta else rep(eta, length(x))
}

spline_error <- function(spline, x) {
  columns <- spline$design(x)
  products <- lapply(seq_along(columns), function(i) {
    times_column(linear_predictor(spline$covariance[i, ], columns), columns[[i]])
  })
  sqrt(pmax.int(ordered_sum(products), 0))
}

# How far each score lies from the curve. At 0 and 1 the curve is the observed rate.
smooth_gaps <- function(counts, logits) {
  at_end <- function(i, certain) {
    if (counts$score[[i]] == certain) abs(counts$events[[i]] / counts$n[[i]] - certain)
  }
  gaps <- if (logits$size > 0) {
    spline <- fit_spline(logits)
    gap <- function(x, score) abs(expit(spline_log_odds(spline, x)) - score)
    blockwise(gap, logits$score, interior(counts)$score)
  }
  if (logits$size == counts$size) gaps else c(at_end(1L, 0), gaps, at_end(length(counts$n), 1))
}

#' A smooth calibration curve
#'
#' A restricted cubic spline in the logit of the score, with a pointwise confidence band. It has
#' fewer knots where events or distinct scores are few. Scores of exactly 0 and 1 have no logit:
#' they get their observed rate and its Wilson limits.
#'
#' @inheritParams decile_table
#' @param points The most scores at which the curve is given. They follow the data's spread.
#' @return A data frame with `prob`, `rate`, `lower` and `upper`.
#' @examples
#' prob <- (1:200) / 201
#' head(smooth_curve(rbinom(200, 1, prob), prob))
#' @export
smooth_curve <- function(outcome, prob = NULL, level = 0.95, points = 200, event = NULL,
                         weights = NULL) {
  counts <- as_sample(outcome, prob, event, weights)$counts
  z <- z_for(level)
  points <- check_whole(points, "points", 3, max_points)
  ends <- unique(c(1L, length(counts$score)))
  certain <- take_counts(counts, ends[counts$score[ends] %in% 0:1])
  columns <- c(list(prob = certain$score), rate_columns(certain$events, certain$n, level))
  inside <- interior(counts)
  if (inside$size > 0) {
    spline <- fit_spline(on_logit_scale(counts))
    at <- pool(inside, spread_ends(inside, points - length(certain$score)))$score
    eta <- spline_log_odds(spline, logit(at))
    margin <- z * spline_error(spline, logit(at))
    curve <- list(at, expit(eta), expit(eta - margin), expit(eta + margin))
    columns <- Map(append, columns, curve, counts$score[[1L]] == 0)
  }
  list2DF(columns)
}
