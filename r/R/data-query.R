# Push the one GROUP BY down to the engine that holds the data.

max_cells <- 5e6

#' Score counts from a database
#'
#' The database groups, rounds and checks the rows, and only the counts reach R.
#'
#' @param table A lazy table from [dplyr::tbl()], on any DBI connection.
#' @param outcome,prob,weights,by Names of columns.
#' @param event The event's label.
#' @param digits Rounds the scores in the database, so that the counts stay small. A score strictly
#'   between 0 and 1 stays so.
#' @return Score counts or, with `by`, a named list of them.
#' @examplesIf requireNamespace("dbplyr", quietly = TRUE) && requireNamespace("RSQLite")
#' loans <- dbplyr::memdb_frame(default = c(1, 0, 0), pd = c(0.21, 0.24, 0.7))
#' query_counts(loans, "default", "pd", digits = 1)
#' @export
query_counts <- function(table, outcome, prob, event = NULL, weights = NULL, by = NULL,
                         digits = NULL) {
  need_package("dbplyr")
  if (!inherits(table, "tbl_sql")) {
    stop_input("`table` must be a database table from dplyr::tbl(). For rows, use score_counts.")
  }
  roles <- new_roles(outcome, prob, weights, by)
  size <- if (!is.null(digits)) grid_size(digits)
  if (is.null(digits)) {
    query_cells(utils::head(table, 2 * max_cells), roles, size) # refuses before the long scan
  }
  cells <- query_cells(table, roles, size)
  columns <- stats::setNames(as.list(cells)[seq_along(roles$names)], roles$names)
  columns[[prob]] <- as.double(columns[[prob]]) / max(size, 1)
  total <- as.double(cells$total)
  if (!is.null(weights)) {
    columns[[weights]] <- ifelse(columns[[weights]] == 1, total, as.double(columns[[weights]]))
  }
  checked <- tryCatch(
    check_table(columns, roles, event, FALSE, FALSE),
    calparity_bad_values = function(error) {
      stop_input("%s", describe_bad_values(error, sum(as.double(cells$size[error$bad])), ""))
    }
  )
  rows <- check_rows(checked[[outcome]], checked[[prob]], event, total)
  count_by(rows, if (!is.null(by)) checked[[by]], digits)
}

grid_size <- function(digits) prod(rep(10, check_whole(digits, "digits", 1, 12)))

# The engines' rounding: half up, and never from inside (0, 1) onto an end.
round_scores <- function(score, digits) {
  size <- grid_size(digits)
  step <- floor(score * size + 1 / 2)
  ifelse(score > 0 & score < 1, clamp(step, 1, size - 1), step) / size
}

# The distinct combinations of the columns, with their rows (`size`) and weight (`total`).
# The database maps every bad value of a kind to one stand-in, which the usual checks then refuse.
query_cells <- function(table, roles, size) {
  connection <- dbplyr::remote_con(table)
  first_rows <- dplyr::collect(utils::head(table, 100L))
  found <- vapply(roles$names, find_column, 0L, names(first_rows))
  keys <- as.character(DBI::dbQuoteIdentifier(connection, names(first_rows)[found]))
  names(keys) <- roles$names
  for (name in c(roles$prob, roles$weights)) {
    as_numbers(first_rows[[found[[name]]]], name)
    # SQLite keeps text in any column, and casts it to 0.
    double <- sprintf("CAST(%s AS DOUBLE PRECISION)", keys[[name]])
    keys[[name]] <- sprintf("(CASE WHEN %1$s = %2$s THEN %1$s END)", double, keys[[name]])
  }
  keys[[roles$prob]] <- score_key(keys[[roles$prob]], size)
  weight <- if (is.null(roles$weights)) "1" else keys[[roles$weights]]
  keys[roles$weights] <- sprintf(
    "CASE WHEN %1$s < 0 OR FLOOR(%1$s) < %1$s THEN -1 WHEN %1$s >= 0 THEN 1 END", weight
  )
  names(keys) <- paste0("key", seq_along(keys))
  query <- dplyr::transmute(dplyr::ungroup(table), !!!lapply(c(keys, weight = weight), dbplyr::sql))
  query <- dplyr::summarise(
    dplyr::group_by(query, !!!lapply(names(keys), as.name)),
    size = !!dbplyr::sql("COUNT(*)"), total = !!quote(sum(weight, na.rm = TRUE)), .groups = "drop"
  )
  cells <- dplyr::collect(utils::head(query, max_cells + 1))
  if (nrow(cells) > max_cells) {
    stop_input(paste(
      "There are more than 5 million distinct scores, counting each label and model.",
      "Round them with `digits`, such as 6 for one model or 3 for two."
    ))
  }
  cells
}

score_key <- function(score, size) {
  inside <- if (is.null(size)) {
    score
  } else {
    step <- sprintf("FLOOR(%s * %.0f + 0.5)", score, size)
    sprintf(
      "CASE WHEN %1$s > 0 AND %2$s < 1 THEN 1 WHEN %1$s < 1 AND %2$s > %3$.0f THEN %3$.0f
      ELSE %2$s END",
      score, step, size - 1
    )
  }
  # Infinity and NaN stand for themselves.
  sprintf(
    "CASE WHEN %1$s >= 0 AND %1$s <= 1 THEN %2$s WHEN ABS(%1$s) < 1e307 THEN -1 ELSE %1$s END",
    score, inside
  )
}
