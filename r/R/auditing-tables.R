# Compute an audit's tables, and their fingerprint.

everyone <- "(all)"
# Each table in the fingerprint's order, and the output whose classes its columns have.
table_outputs <- c(
  sample = "sample", deciles = "decile_table", curve = "calibration_curve",
  histogram = "calibration_curve", metrics = "calibration_metrics", smooth = "smooth_curve",
  isotonic = "isotonic_curve", platt = "calibrator", decisions = "decision_curve",
  costs = "cost_curve", thresholds = "best_threshold", grades = "grade_backtest",
  calibrators = "compare_calibrators", models = "compare_models", missing = "missing"
)
platt_columns <- c("intercept", "slope", "intercept_se", "slope_se", "deviance")
cross_validated_rows <- 50000
point_rows <- 10 # to each point of a curve, so that it does not list the rows

# Every table for every model and subgroup. What has no estimate is listed under "missing".
audit_tables <- function(data, options) {
  parts <- c(
    unlist(lapply(names(data$scores), model_parts, data, options), recursive = FALSE),
    pair_parts(data, options)
  )
  present <- intersect(names(table_outputs), names(parts))
  lapply(stats::setNames(nm = present), function(name) {
    list2DF(as_columns(parts[names(parts) == name]))
  })
}

fingerprint <- function(tables) {
  exact <- Map(
    function(table, output) as.list(table)[names(table) %in% exact_columns(output)],
    tables, table_outputs[names(tables)]
  )
  hash_numbers(unlist(exact, recursive = FALSE))
}

# Run each job, and put `keys` before its table's columns.
keyed_parts <- function(keys, jobs) {
  parts <- lapply(jobs, function(job) if_estimable(job(), identity))
  failed <- vapply(parts, is.character, NA)
  parts[failed] <- Map(
    function(name, cause) list(table = name, note = paste("no estimate:", cause)),
    names(parts)[failed], parts[failed]
  )
  names(parts)[failed] <- "missing"
  lapply(parts, function(part) c(lapply(keys, rep, length(part[[1L]])), part))
}

model_parts <- function(model, data, options) {
  score <- data$scores[[model]]
  count <- function(by = NULL) score_counts(data$is_event, score, weights = data$weight, by = by)
  subgroups <- c(stats::setNames(list(count()), everyone), if (!is.null(data$by)) count(data$by))
  assessed <- lapply(seq_along(subgroups), function(i) {
    keys <- list(model = model, subgroup = names(subgroups)[[i]])
    keyed_parts(keys, assessments(subgroups[[i]], options))
  })
  overall <- c(
    grades = if (!is.null(data$grade)) {
      function() {
        grade_backtest(data$is_event, score, data$grade, options$level, weights = data$weight)
      }
    },
    calibrators = function() {
      compare_calibrators(subgroups[[1L]], level = options$level, max_rows = cross_validated_rows)
    }
  )
  keys <- list(model = model, subgroup = everyone)
  c(unlist(assessed, recursive = FALSE), keyed_parts(keys, overall))
}

pair_parts <- function(data, options) {
  if (length(data$scores) < 2L) {
    return(NULL)
  }
  parts <- lapply(utils::combn(length(data$scores), 2L, simplify = FALSE), function(pair) {
    scores <- data$scores[pair]
    compare <- function() {
      compare_models(data$is_event, scores[[1L]], scores[[2L]], options$level, NULL, data$weight)
    }
    keys <- list(model_a = names(scores)[[1L]], model_b = names(scores)[[2L]])
    keyed_parts(keys, list(models = compare))
  })
  unlist(parts, recursive = FALSE)
}

assessments <- function(counts, options) {
  level <- options$level
  groups <- options$groups
  bins <- options$bins
  points <- clamp(counts$size %/% point_rows, 3, max_points)
  jobs <- list(
    sample = function() sample_table(counts, groups, bins),
    deciles = function() decile_table(counts, groups = groups, level = level),
    curve = function() calibration_curve(counts, bins = bins, level = level),
    histogram = function() calibration_curve(counts, bins = 25)[c("left", "right", "n", "events")],
    metrics = function() calibration_metrics(counts, level = level, bins = bins, groups = groups),
    smooth = function() smooth_curve(counts, level = level, points = points),
    isotonic = function() isotonic_curve(counts, level = level, points = points),
    platt = function() fit_platt(counts)[platt_columns],
    decisions = function() decision_curve(counts, thresholds = audit_thresholds(counts))
  )
  if (!is.null(options$cost_fp)) {
    jobs$costs <- function() {
      columns <- confusion_columns(counts, audit_thresholds(counts))
      with_cost(columns, options$cost_fp, options$cost_fn)
    }
    jobs$thresholds <- function() best_threshold(counts, NULL, options$cost_fp, options$cost_fn)
  }
  jobs
}

# Steps of 1%, after steps of 0.01% where the scores are mostly that small.
# A step is left out if it would set a few rows apart, and so give away their outcomes.
audit_thresholds <- function(counts) {
  steps <- c((1:99) / 10000, (1:99) / 100)
  at_steps <- confusion_columns(counts, steps)
  below <- at_steps$tn + at_steps$fn
  kept <- NULL
  passed <- 0
  for (i in (if (below[[100L]] > counts$size / 2) 1L else 100L):length(steps)) {
    rows <- c(below[[i]] - passed, counts$size - below[[i]])
    if (!any(rows > 0 & rows < point_rows)) {
      kept <- c(kept, steps[[i]])
      passed <- below[[i]]
    }
  }
  if (is.null(kept)) stop_no_estimate("there are too few rows") else kept
}

# What was assessed, and how many rows another convention could move.
sample_table <- function(counts, groups, bins) {
  ranks <- cumsum(counts$n)
  group_of <- function(rank) floor(rank * groups / counts$size)
  inner_edges <- seq_len(bins - 1) / bins
  at <- pmax.int(findInterval(inner_edges, counts$score), 1L)
  list(
    n = counts$size, events = counts$total_events, mean_prob = pool(counts, length(ranks))$score,
    distinct_scores = length(ranks), zero_or_one = counts$size - interior(counts)$size,
    on_bin_edge = sum(counts$n[at[counts$score[at] == inner_edges]]),
    tied_across_groups = sum(counts$n[group_of(ranks - counts$n) < group_of(ranks - 1)])
  )
}
