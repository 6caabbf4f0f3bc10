# One row of a table of estimates. `expected` is the value under perfect calibration.
new_estimate <- function(estimate = NA_real_, lower = NA_real_, upper = NA_real_,
                         p_value = NA_real_, note = "", expected = NA_real_) {
  list(
    estimate = estimate, lower = lower, upper = upper, p_value = p_value, note = note,
    expected = expected
  )
}

# Normal limits, and the test of `expected`.
wald <- function(estimate, error, z, expected = 0, note = "") {
  if (!isTRUE(error > abs(estimate) * 0x1p-40)) { # missing, or rounding alone
    return(new_estimate(estimate, note = "no limits: too few rows differ", expected = expected))
  }
  p_value <- two_sided_p((estimate - expected) / error)
  new_estimate(estimate, estimate - z * error, estimate + z * error, p_value, note, expected)
}

missing_estimate <- function(cause) new_estimate(note = paste("no estimate:", cause))

# The columns of a table, from its rows as named lists.
as_columns <- function(rows) do.call(Map, c(list(f = c), unname(rows)))
