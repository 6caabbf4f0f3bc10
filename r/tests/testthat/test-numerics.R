test_that("exp and log are within 2 ulp of the library's", {
  x <- seq(-700, 700, length.out = 20001L)
  expect_lt(max(abs(portable_exp(x) / exp(x) - 1)), 2 * .Machine$double.eps)
  x <- c(exp(x[x != 0]), 2^-1074, sqrt(2) * (1 + (-3:3) * 2^-52))
  expect_lt(max(abs(portable_log(x) / log(x) - 1)), 2 * .Machine$double.eps)
  expect_identical(expit(c(-Inf, 0, Inf)), c(0, 0.5, 1))
})

test_that("critical values are the normal quantiles", {
  levels <- c(0.5, 0.95, 1 - 1e-12)
  expected <- qnorm((1 - levels) / 2, lower.tail = FALSE)
  expect_equal(vapply(levels, critical_value, 0), expected, tolerance = 1e-15)
})

test_that("order-free sums survive cancellation, and keep tiny groups precise", {
  expect_identical(order_free_sum(c(2^70, 1, -2^70, 2^-20)), 1 + 2^-20)
  expect_identical(sums_by_run(c(3 * 2^-300, 2^-300, 0.75), c(1, 5, 2), 2:3), c(2^-297, 1.5))
})
