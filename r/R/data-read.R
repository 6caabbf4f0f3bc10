#' Read predictions from a file
#'
#' Reads the named columns of a delimited file (gzipped or not) or of a data frame, and checks them.
#' Decimals become the correctly rounded double, which [read.csv()] does not guarantee. The
#' separator, decimal commas, percentages, blank rows and row names are recognised.
#'
#' @param path A file or a data frame.
#' @param outcome,prob,weights,labels Names of columns; letter case and stray spaces do not matter.
#'   `prob` may name several, and `labels` names further ones to keep, such as subgroups.
#' @param event The event's label, whose spelling then replaces others that differ in letter case.
#' @param any_score Whether the scores may be other than probabilities.
#' @param drop_missing Whether to leave out rows with a missing value, in place of refusing them.
#' @param sep,dec,encoding,skip The separator, the decimal mark, the encoding (UTF-8 by default)
#'   and the lines to skip above the header.
#' @return A data frame. Its attribute `rows_read` counts the rows before any were left out.
#' @examples
#' path <- tempfile(fileext = ".csv")
#' writeLines(c("default;PD", "yes;0,076439", "no;35%"), path)
#' read_predictions(path, "default", "pd")
#' @export
read_predictions <- function(path, outcome, prob, event = NULL, weights = NULL, labels = NULL,
                             any_score = FALSE, drop_missing = FALSE, sep = NULL, dec = NULL,
                             encoding = NULL, skip = 0) {
  roles <- new_roles(outcome, prob, weights, labels)
  skip <- check_whole(skip, "skip", 0, 1e6)
  if (!is.null(dec)) check_choice(dec, "dec", c(".", ","))
  check_flag(any_score, "any_score")
  check_flag(drop_missing, "drop_missing")
  table <- if (is.list(path)) path else read_cells(path, roles$names, sep, encoding, skip)
  found <- vapply(roles$names, find_column, 0L, names(table))
  stored <- stats::setNames(as.list(table)[found], roles$names)
  lines <- attr(table, "lines")

  check <- function(columns) {
    for (name in if (!is.null(lines)) c(prob, weights)) {
      kind <- if (name %in% weights) "count" else if (any_score) "score" else "prob"
      columns[[name]] <- parse_numbers(columns[[name]], name, dec, kind)
    }
    check_table(columns, roles, event, any_score, drop_missing)
  }
  checked <- withCallingHandlers(check(stored), calparity_bad_values = function(error) {
    if (!is.null(lines)) {
      first <- error$bad[[1L]]
      cell <- substr(stored[[error$name]][[first]], 1L, 40L)
      place <- sprintf(', the first on line %.0f ("%s")', lines[[first]], cell)
      stop_input("%s", describe_bad_values(error, length(error$bad), place))
    }
  })
  structure(checked, kept = NULL, rows_read = length(stored[[1L]]))
}
