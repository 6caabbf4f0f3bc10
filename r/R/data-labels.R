# Labels as text, in an order that no locale changes.

number_pattern <- "^-?[0-9]+([.][0-9]+)?$"
ascii_lower <- paste(letters, collapse = "")
ascii_upper <- paste(LETTERS, collapse = "")

label_text <- function(values) {
  text <- if (is.logical(values)) {
    c("false", "true")[values + 1L]
  } else if (is.numeric(values)) {
    values <- as.double(values) + 0
    tolower(sprintf(c("%.15g", "%.0f")[1L + (values %% 1) %in% 0], values))
  } else {
    trimws(enc2utf8(as.character(values)), whitespace = "[ \t\r\n\u00a0]")
  }
  replace(text, is.na(values), "")
}

fold_case <- function(labels) chartr(ascii_upper, ascii_lower, labels)

# Numbers by value, and anything else as words.
sort_labels <- function(names) {
  if (all(grepl(number_pattern, names))) {
    return(names[order(as.double(names), names, method = "radix")])
  }
  sort_words(names)
}

# From a to z, lower case first where only case differs.
sort_words <- function(names) {
  swapped <- chartr(paste0(ascii_lower, ascii_upper), paste0(ascii_upper, ascii_lower), names)
  names[order(fold_case(names), swapped, method = "radix")]
}

# The sorted `names` that occur, each value's position in them, and a factor's `declared` levels.
# Spaces around a label do not count, and an empty label is missing.
as_labels <- function(values, name) {
  values <- as_vector(values, name)
  if (is.factor(values)) {
    codes <- as.integer(values)
    declared <- label_text(levels(values))
    texts <- replace(declared, tabulate(codes, length(declared)) == 0L, "")
  } else {
    distinct <- unique(values)
    codes <- match(values, distinct)
    declared <- character()
    texts <- label_text(distinct)
  }
  names <- sort_labels(setdiff(texts, ""))
  list(codes = match(texts, names)[codes], names = names, declared = declared)
}
