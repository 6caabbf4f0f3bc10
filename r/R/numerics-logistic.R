# The one logistic solver: Newton's method, which for this model is IRLS.

newton_tolerance <- 0x1p-34
coarse_cells <- 8192
max_steps <- 100L
max_halvings <- 60L

# A binomial model for `events` of `n` at each value of a sorted predictor `x`.
#
# `design(x)` gives the model's columns. Each is monotone in `x`; NULL is the intercept. With
# `offset`, `x` itself is added to the linear predictor. `targets` are the responses that stand for
# a non-event and for an event.
logistic_model <- function(design, x, n, events, offset = FALSE, targets = c(0, 1)) {
  blocks <- lapply(block_positions(length(x)), function(i) {
    block <- list(columns = design(x[i]), offset = if (offset) x[i], n = n[i], events = events[i])
    if (targets[[2L]] - targets[[1L]] != 1) {
      block$events <- block$events * targets[[2L]] + (block$n - block$events) * targets[[1L]]
    }
    block
  })
  at_ends <- design(c(x[[1L]], last(x)))
  list(
    blocks = blocks,
    extent = vapply(at_ends, function(column) if (is.null(column)) 1 else max(abs(column)), 0),
    pooled = if (length(x) > block_size) {
      ends <- floor(seq_len(coarse_cells) * as.double(length(x)) / coarse_cells)
      both <- run_starts(ends) + ends
      middle <- x[floor(both / 2)] / 2 + x[ceiling(both / 2)] / 2
      logistic_model(
        design, middle, totals_by_run(n, ends), totals_by_run(events, ends), offset, targets
      )
    }
  )
}

solve_logistic <- function(model, start) {
  if (!is.null(model$pooled)) {
    # A fit on pooled cells lands so close that all rows are visited only once or twice.
    start <- if_estimable(newton(model$pooled, start)$coef, function(cause) start)
  }
  newton(model, start)
}

newton <- function(model, coef) {
  size <- length(coef)
  deviance <- NULL
  for (iteration in seq_len(max_steps)) {
    sums <- ordered_sums(function(block) logistic_derivatives(coef, block), model$blocks)
    covariance <- sweep_inverse(sums[-seq_len(size)], size)
    step <- ordered_sum(lapply(seq_len(size), function(j) covariance[j, ] * sums[[j]]))
    reach <- abs(step) * model$extent
    if (all(reach <= newton_tolerance * (1 + abs(coef) * model$extent))) {
      return(list(coef = coef + step, covariance = covariance))
    }
    # A step that moves no linear predictor by more than 1 always improves the fit.
    moved <- if (ordered_sum(reach) <= 1) {
      list(coef = coef + step)
    } else {
      damped_step(model, coef, step, deviance)
    }
    coef <- moved$coef
    deviance <- moved$deviance
  }
  stop_no_estimate("the fit did not converge")
}

linear_predictor <- function(coef, columns, offset = NULL) {
  eta <- times_column(coef[[1L]], columns[[1L]])
  for (j in seq_along(coef)[-1L]) {
    eta <- eta + coef[[j]] * columns[[j]]
  }
  if (is.null(offset)) eta else eta + offset
}

times_column <- function(values, column) if (is.null(column)) values else values * column

# The terms of the gradient, then of the information matrix's lower triangle by rows.
logistic_derivatives <- function(coef, block) {
  odds_against <- portable_exp(-linear_predictor(coef, block$columns, block$offset), 700)
  fitted <- 1 / (1 + odds_against)
  against <- odds_against * fitted
  residual <- block$events * against - (block$n - block$events) * fitted
  weight <- block$n * fitted * against
  terms <- lapply(block$columns, times_column, values = residual)
  for (i in seq_along(coef)) {
    weighted <- times_column(weight, block$columns[[i]])
    terms <- c(terms, lapply(block$columns[seq_len(i)], times_column, values = weighted))
  }
  terms
}

# Minus twice the log likelihood.
logistic_deviance <- function(model, coef) {
  terms <- function(block) {
    eta <- linear_predictor(coef, block$columns, block$offset)
    size <- abs(eta)
    shared <- 2 * block$n * portable_log1p(portable_exp(-size))
    list(shared + block$events * (size - eta) + (block$n - block$events) * (size + eta))
  }
  ordered_sums(terms, model$blocks)
}

# Halve the step until the deviance does not rise by more than rounding can explain.
damped_step <- function(model, coef, step, deviance) {
  if (is.null(deviance)) {
    deviance <- logistic_deviance(model, coef)
  }
  for (halving in seq_len(max_halvings)) {
    reached <- logistic_deviance(model, coef + step)
    if (reached <= deviance * (1 + 0x1p-40)) {
      return(list(coef = coef + step, deviance = reached))
    }
    step <- step / 2
  }
  stop_no_estimate("the fit did not converge")
}

# Invert a positive definite matrix by sweeping, since LAPACK's rounding is not portable.
sweep_inverse <- function(triangle, size) {
  i <- rep(seq_len(size), size)
  j <- rep(seq_len(size), each = size)
  high <- pmax.int(i, j)
  swept <- matrix(triangle[high * (high - 1) / 2 + pmin.int(i, j)], size)
  smallest <- pmax.int(swept[i == j] * 0x1p-46, 0x1p-900)
  for (k in seq_len(size)) {
    column <- swept[, k]
    pivot <- column[[k]]
    if (!isTRUE(pivot > smallest[[k]])) {
      stop_no_estimate("the fit did not converge")
    }
    swept <- swept - column[i] * column[j] / pivot
    swept[k, ] <- swept[, k] <- column / pivot
    swept[k, k] <- -1 / pivot
  }
  -swept
}
