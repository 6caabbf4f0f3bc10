#' caret's confusion matrix
#'
#' Every statistic of `caret::confusionMatrix()` for two classes, printed as caret prints it.
#'
#' @param predicted,reference Predicted and true classes.
#' @param event The positive class, by calparity's rule. caret's default is the first level.
#' @return A list with `table` (predictions in rows), `overall`, `byClass` and `positive`.
#' @examples
#' caret_confusion(c(0, 0, 1, 1, 1), c(0, 1, 1, 0, 1))
#' @export
caret_confusion <- function(predicted, reference, event = NULL) {
  guess <- as_labels(predicted, "predicted")
  truth <- as_labels(reference, "reference")
  check_length(length(truth$codes), "reference", length(guess$codes), "predicted")
  refuse_missing(guess$codes, "predicted")
  refuse_missing(truth$codes, "reference")
  if (length(truth$codes) == 0L) {
    stop_input(no_rows)
  }
  levels <- confusion_levels(guess, truth)
  position <- function(names) match(standard_label(names), standard_label(levels))
  positive <- position(event_label(list(names = levels), event, "reference"))
  cell <- position(guess$names)[guess$codes] + (2L * position(truth$names) - 2L)[truth$codes]
  table <- matrix(tabulate(cell, 4L), 2L, dimnames = list(Prediction = levels, Reference = levels))
  cells <- as.list(as.double(if (positive == 1L) table else rev(table)))
  names(cells) <- c("tp", "fn", "fp", "tn")
  result <- list(
    table = as.table(table), overall = do.call(overall_statistics, cells),
    byClass = do.call(class_statistics, cells), positive = levels[[positive]]
  )
  structure(result, class = "calparity_confusion")
}

# The two classes, in the reference's declared order or sorted.
confusion_levels <- function(guess, truth) {
  declared <- if (length(truth$declared) == 2L) truth$declared
  distinct <- function(names) names[!duplicated(standard_label(names))]
  names <- distinct(c(declared, truth$names, guess$names))
  if (length(names) == 1L) {
    names <- distinct(c(names, Find(function(x) standard_label(names) %in% x, standard_codings)))
  }
  if (length(names) != 2L) {
    stop_input(
      "`predicted` and `reference` have the labels %s. Give both the same two classes.",
      quoted(sort_labels(names))
    )
  }
  if (is.null(declared)) sort_labels(names) else declared
}

overall_statistics <- function(tp, fp, fn, tn) {
  n <- tp + fp + fn + tn
  accuracy <- rate_columns(tp + tn, n, 19 / 20, "clopper_pearson")
  chance <- ((tp + fp) * (tp + fn) + (fn + tn) * (fp + tn)) / (n * n)
  largest_class <- max(tp + fn, fp + tn) / n
  c(
    Accuracy = accuracy$rate, Kappa = (accuracy$rate - chance) / (1 - chance),
    AccuracyLower = accuracy$lower, AccuracyUpper = accuracy$upper, AccuracyNull = largest_class,
    AccuracyPValue = binomial_tail(tp + tn, n, largest_class),
    McnemarPValue = chi_square_p(max(abs(fp - fn) - 1, 0)^2 / (fp + fn), 1)
  )
}

class_statistics <- function(tp, fp, fn, tn) {
  n <- tp + fp + fn + tn
  sensitivity <- tp / (tp + fn)
  specificity <- tn / (tn + fp)
  precision <- tp / (tp + fp)
  # caret reaches the predictive values through both rates, so they are missing if either is.
  defined <- 0 * sensitivity * specificity
  c(
    Sensitivity = sensitivity, Specificity = specificity,
    `Pos Pred Value` = precision + defined, `Neg Pred Value` = tn / (tn + fn) + defined,
    Precision = precision, Recall = sensitivity,
    F1 = 2 * precision * sensitivity / (precision + sensitivity),
    Prevalence = (tp + fn) / n, `Detection Rate` = tp / n, `Detection Prevalence` = (tp + fp) / n,
    `Balanced Accuracy` = (sensitivity + specificity) / 2
  )
}
