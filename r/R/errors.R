# The errors that calparity raises on purpose.

# The input cannot be used. The message gives the cause and the remedy.
stop_input <- function(format, ...) {
  stop(errorCondition(sprintf(format, ...), class = "calparity_input_error"))
}

# The input is valid, but the estimate does not exist for it.
stop_no_estimate <- function(cause) {
  text <- sprintf("No estimate: %s. Use more data, or a simpler method.", cause)
  stop(errorCondition(text, cause = cause, class = "calparity_no_estimate"))
}

# The value of `expr` or, where the estimate does not exist, `otherwise(cause)`.
if_estimable <- function(expr, otherwise = function(cause) NULL) {
  tryCatch(expr, calparity_no_estimate = function(error) otherwise(error$cause))
}

need_package <- function(name) {
  if (!requireNamespace(name, quietly = TRUE)) {
    stop(sprintf('This needs the package %1$s. Run: install.packages("%1$s")', name), call. = FALSE)
  }
}
