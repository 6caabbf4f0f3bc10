# The calibrator file: plain JSON that both languages read and write.

calibrator_format <- "calparity-calibrator"
calibrator_version <- 1
max_calibrator_bytes <- 16e6
vector_parameters <- c("knots", "values")

parameter_names <- function(method) {
  line <- c("intercept", "slope", "intercept_se", "slope_se", "deviance", "centre", "level")
  own <- switch(method,
    none = NULL,
    platt = c(line, "margins"),
    beta = c("intercept", "a", "b", "lowest", "highest"),
    isotonic = vector_parameters,
    c(line, "lowest", "highest")
  )
  c("n", "events", own)
}

#' Save and load a calibrator
#'
#' The file is plain JSON in which every double survives exactly, and Python reads and writes it
#' too. It is written atomically.
#'
#' @param fit A [calibrator].
#' @param path The file.
#' @return `load_calibrator()`: the calibrator.
#' @examples
#' path <- tempfile(fileext = ".json")
#' save_calibrator(fit_isotonic(c(0, 1, 1), c(0.2, 0.4, 0.6)), path)
#' load_calibrator(path)
#' @export
save_calibrator <- function(fit, path) {
  if (!inherits(fit, "calparity_calibrator")) {
    stop_input("`fit` must be a calibrator, such as the result of fit_platt.")
  }
  parameters <- unclass(fit)[parameter_names(fit$method)]
  vectors <- names(parameters) %in% vector_parameters
  record <- list(
    format = calibrator_format, format_version = calibrator_version, method = fit$method,
    parameters = replace(parameters, vectors, lapply(parameters[vectors], I)),
    checksum = hash_numbers(parameters), data_hash = fit[["data_hash"]]
  )
  write_staged(path, function(draft) {
    write_json(record, draft)
    check_calibrator_size(draft)
  })
}

#' @rdname save_calibrator
#' @export
load_calibrator <- function(path) {
  check_file(path)
  check_calibrator_size(path)
  record <- tryCatch(
    suppressWarnings(jsonlite::read_json(normalizePath(path))),
    error = function(error) stop_unusable("it is not valid JSON")
  )
  check_calibrator_heading(record)
  parameters <- checked_parameters(record[["parameters"]], record[["method"]])
  if (!identical(record[["checksum"]], hash_numbers(parameters))) {
    stop_unusable("its numbers do not match its checksum")
  }
  fields <- c(record["method"], parameters, data_hash = record[["data_hash"]])
  structure(fields, class = "calparity_calibrator")
}

check_calibrator_heading <- function(record) {
  if (!is.list(record) || !identical(record[["format"]], calibrator_format)) {
    stop_unusable("it is not a calparity calibrator")
  }
  version <- if (is_number(record[["format_version"]])) record[["format_version"]] else 0
  if (version > calibrator_version) {
    stop_input("The calibrator file has a newer format. Upgrade calparity to read it.")
  }
  sound <- c(
    version == calibrator_version,
    is_text(record[["method"]]) && record[["method"]] %in% names(fitters),
    is.null(record[["data_hash"]]) || is_text(record[["data_hash"]])
  )
  if (!all(sound)) {
    stop_unusable("its heading is damaged")
  }
}

checked_parameters <- function(stored, method) {
  parameters <- lapply(stats::setNames(nm = parameter_names(method)), function(name) {
    value <- if (is.list(stored)) stored[[name]]
    values <- if (name %in% vector_parameters && is.list(value)) value else list(value)
    sound <- vapply(values, function(x) is_number(x) && is.finite(x), NA)
    if (length(values) == 0L || !all(sound)) {
      stop_unusable(sprintf("`%s` is missing or damaged", name))
    }
    as.double(unlist(values))
  })
  field <- function(...) unlist(parameters[c(...)])
  monotone <- c(
    length(field("knots")) == length(field("values")), diff(field("knots")) > 0,
    diff(c(0, field("values", "lowest", "highest"), 1)) >= 0, field("a", "b") >= 0
  )
  if (!all(monotone)) {
    stop_unusable("its map is not monotone within [0, 1]")
  }
  parameters
}

check_calibrator_size <- function(path) {
  if (file.size(path) > max_calibrator_bytes) {
    stop_input("The calibrator file is over the limit of 16 MB. Fit on rounded scores.")
  }
}

stop_unusable <- function(reason) {
  stop_input("The calibrator file cannot be used: %s. Restore it, or fit again.", reason)
}
