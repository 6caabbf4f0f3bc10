#' Scores, summaries and tests of calibration
#'
#' The metrics are `brier`, `brier_skill`, `miscalibration`, `discrimination`, `uncertainty`,
#' `log_loss`, `auc`, `ece`, `mce`, `ici`, `e50`, `e90`, `emax`, `oe_ratio`, `intercept` (with the
#' slope held at 1), `slope`, `spiegelhalter_z` and `hosmer_lemeshow`. One that does not exist for
#' the data is missing, and its `note` says why.
#'
#' @inheritParams isotonic_curve
#' @param metrics Names of the metrics to compute; all by default.
#' @param bins,binning The bins of ECE and MCE: a count or edges, of equal `"width"` or by
#'   `"quantile"`.
#' @param groups,in_sample Hosmer-Lemeshow's groups, and whether to take 2 from its degrees of
#'   freedom.
#' @return A data frame with `metric`, `estimate`, `lower`, `upper`, `p_value`, `note` and
#'   `expected`, which is what a perfectly calibrated model would show: for ECE and MCE, their
#'   noise level.
#' @examples
#' calibration_metrics(c(1, 0, 0, 0, 1, 1, 1, 0), rep(c(0.2, 0.6), each = 4))
#' @export
calibration_metrics <- function(outcome, prob = NULL, metrics = NULL, level = 0.95, bins = 10,
                                binning = "width", groups = 10, in_sample = FALSE,
                                resamples = 999, seed = 1, event = NULL, weights = NULL) {
  sample <- as_sample(outcome, prob, event, weights)
  metrics <- check_choices(metrics, "metrics", names(metric_functions))
  check_level(level)
  by_width <- check_choice(binning, "binning", c("width", "quantile")) == "width"
  work <- new_assessment(sample, list(
    level = level, by_width = by_width,
    bins = if (by_width) bin_edges(bins) else check_whole(bins, "bins"),
    groups = check_whole(groups, "groups"), in_sample = check_flag(in_sample, "in_sample"),
    resamples = check_whole(resamples, "resamples", 1, max_resamples), seed = check_seed(seed)
  ))
  rows <- lapply(metric_functions[metrics], function(f) if_estimable(f(work), missing_estimate))
  list2DF(c(list(metric = metrics), as_columns(rows)))
}

# The options, and what several metrics need: computed once, on demand.
new_assessment <- function(sample, options) {
  work <- list2env(options, parent = emptyenv())
  # Unlike a promise, this can be asked again after it has failed.
  lazy <- function(name, compute) {
    value <- NULL
    makeActiveBinding(name, env = work, function() {
      if (is.null(value)) value <<- compute()
      value
    })
  }
  lazy("rows", function() sample$rows)
  lazy("counts", function() sample$counts)
  lazy("brier", function() row_mean(work$rows, squared_errors(work$rows)))
  lazy("uncertainty", function() {
    n <- work$counts$size
    work$counts$total_events * (n - work$counts$total_events) / n / n
  })
  lazy("isotonic_brier", function() {
    blocks <- pool_violators(work$counts$n, work$counts$events)
    order_free_sum(blocks$events * (blocks$n - blocks$events) / blocks$n) / work$counts$size
  })
  lazy("binned", function() {
    ends <- (if (work$by_width) bin_ends else group_ends)(work$counts, work$bins)
    binned_errors(work$counts, ends, work$resamples, work$seed)
  })
  lazy("logits", function() on_logit_scale(work$counts))
  lazy("left_out", function() {
    rows <- work$counts$size - work$logits$size
    if (rows > 0) sprintf("rows with a score of 0 or 1, left out of the fit: %.0f", rows) else ""
  })
  lazy("off_the_curve", function() {
    if (nzchar(work$left_out)) paste0(work$left_out, "; their gap is to their own rate") else ""
  })
  lazy("gaps", function() smooth_gaps(work$counts, work$logits))
  lazy("gap_quantiles", function() {
    quantiles(work$gaps, count_weights(work$counts), c(5, 9) / 10, sorted = FALSE)
  })
  work
}

against_noise <- function(values) {
  observed <- values[[1L]]
  noise <- values[-1L]
  # A resample that ties with the observed value counts, whichever way it was rounded.
  p_value <- (1 + sum(noise >= observed * (1 - 0x1p-40))) / (1 + length(noise))
  new_estimate(observed, p_value = p_value, expected = order_free_sum(noise) / length(noise))
}

# The Brier score is miscalibration - discrimination + uncertainty.
metric_functions <- list(
  brier = function(work) new_estimate(work$brier),
  brier_skill = function(work) {
    check_both_classes(work$counts)
    new_estimate(1 - work$brier / work$uncertainty)
  },
  miscalibration = function(work) new_estimate(max(work$brier - work$isotonic_brier, 0)),
  discrimination = function(work) new_estimate(max(work$uncertainty - work$isotonic_brier, 0)),
  uncertainty = function(work) new_estimate(work$uncertainty),
  log_loss = function(work) log_loss_estimate(work$rows),
  auc = function(work) {
    area <- auc_and_error(work$counts)
    auc <- wald(area$auc, area$error, z_for(work$level))
    new_estimate(auc$estimate, max(auc$lower, 0), min(auc$upper, 1), note = auc$note)
  },
  ece = function(work) against_noise(work$binned$ece),
  mce = function(work) against_noise(work$binned$mce),
  ici = function(work) {
    total <- order_free_sum(work$gaps, count_weights(work$counts))
    new_estimate(total / work$counts$size, note = work$off_the_curve)
  },
  e50 = function(work) new_estimate(work$gap_quantiles[[1L]], note = work$off_the_curve),
  e90 = function(work) new_estimate(work$gap_quantiles[[2L]], note = work$off_the_curve),
  emax = function(work) new_estimate(max(work$gaps), note = work$off_the_curve),
  oe_ratio = function(work) oe_ratio(work$counts, work$level),
  intercept = function(work) {
    line <- fit_shift(work$logits)
    wald(line$intercept, line$intercept_se, z_for(work$level), 0, work$left_out)
  },
  slope = function(work) {
    line <- fit_line(work$logits)
    wald(line$slope, line$slope_se, z_for(work$level), 1, work$left_out)
  },
  spiegelhalter_z = function(work) spiegelhalter(work$counts),
  hosmer_lemeshow = function(work) hosmer_lemeshow(work$counts, work$groups, work$in_sample)
)

log_loss_estimate <- function(rows) {
  impossible <- impossible_rows(rows)
  if (impossible > 0) {
    return(new_estimate(Inf, note = sprintf("rows with a wrong score of 0 or 1: %.0f", impossible)))
  }
  new_estimate(row_mean(rows, log_losses(rows)))
}
