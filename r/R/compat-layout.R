# caret's printed confusion matrix.

#' @export
format.calparity_confusion <- function(x, ...) {
  rounded <- vapply(round(x$overall, 4L), format, "", digits = 15L)
  # A library's last bits must not break a tie.
  p_values <- format.pval(signif(x$overall[c("AccuracyPValue", "McnemarPValue")], 12L), digits = 4L)
  shown <- x$byClass[!names(x$byClass) %in% c("Precision", "Recall", "F1")]
  entries <- c(
    "",
    Accuracy = rounded[["Accuracy"]],
    `95% CI` = sprintf("(%s, %s)", rounded[["AccuracyLower"]], rounded[["AccuracyUpper"]]),
    `No Information Rate` = rounded[["AccuracyNull"]], `P-Value [Acc > NIR]` = p_values[[1L]], "",
    Kappa = rounded[["Kappa"]], "",
    `Mcnemar's Test P-Value` = p_values[[2L]], "",
    format(replace(shown, is.na(shown), NA), digits = 4L), "",
    `'Positive' Class` = x$positive
  )
  statistics <- ifelse(nzchar(entries), sprintf("%23s : %s", names(entries), entries), "")
  c("Confusion Matrix and Statistics", "", utils::capture.output(print(x$table)), statistics)
}

#' @export
print.calparity_confusion <- function(x, ...) {
  writeLines(format(x))
  invisible(x)
}
