# A table of predictions: which column is which, and the checks that name them.

missing_words <- c("", "na", "n/a", "#n/a", "<na>", "nan", "null")

new_roles <- function(outcome, prob, weights, labels) {
  names <- c(outcome, prob, weights, labels)
  if (!(is_text(outcome) && is.character(prob) && length(prob) > 0L && !anyNA(names))) {
    stop_input("`outcome`, `prob` and the like must be names of columns.")
  }
  if (anyDuplicated(names)) {
    stop_input("Give each column one role only; these are %s.", quoted(names))
  }
  list(outcome = outcome, prob = prob, weights = weights, labels = labels, names = names)
}

plain_name <- function(names) tolower(gsub("[[:space:]\u00a0]+", " ", trimws(names)))

# The position of a column, whatever its letter case and stray spaces.
find_column <- function(wanted, names) {
  found <- which(names == wanted)
  if (length(found) == 0L) {
    found <- which(plain_name(names) == plain_name(wanted))
  }
  if (length(found) == 0L) {
    stop_input('There is no column "%s". Use one of %s.', wanted, quoted(names))
  }
  if (length(found) > 1L) {
    stop_input('There are %d columns named "%s". Rename all but one.', length(found), wanted)
  }
  found
}

# One spelling for each label: the event's as the user gave it. Numbers become numbers.
tidy_outcome <- function(values, name, event) {
  labels <- as_labels(values, name)
  spellings <- c(if (!is.null(event)) label_text(event), labels$names, labels$declared)
  respell <- function(names) spellings[match(fold_case(names), fold_case(spellings))]
  names <- replace(respell(labels$names), fold_case(labels$names) %in% missing_words, NA)
  pointed <- sub(",", ".", names, fixed = TRUE)
  if (all(is.na(names) | grepl(number_pattern, pointed))) {
    return(as.double(pointed)[labels$codes])
  }
  factor(names, unique(c(names, respell(labels$declared))))[labels$codes]
}

tidy_labels <- function(values, name) {
  labels <- as_labels(values, name)
  # R writes TRUE, pandas True, and a logical column is named true.
  folded <- fold_case(labels$names)
  spelled <- ifelse(folded %in% c("true", "false"), folded, labels$names)
  names <- unique(spelled)
  twin <- anyDuplicated(fold_case(names))
  if (twin > 0L) {
    stop_input(
      paste(
        "`%s` has the labels %s, which differ only in letter case.",
        "Spell them alike if they are one, or rename them if they are two."
      ),
      name, quoted(names[twin - 1:0])
    )
  }
  structure(match(spelled, names)[labels$codes], levels = names, class = "factor")
}

# The checked columns, with the attribute `kept`: their rows' positions in the input.
check_table <- function(columns, roles, event, any_score, drop_missing) {
  outcome <- roles$outcome
  columns[[outcome]] <- tidy_outcome(columns[[outcome]], outcome, event)
  refuse_third_label(as_labels(columns[[outcome]], outcome), outcome)
  for (name in roles$prob) {
    columns[[name]] <- as_numbers(columns[[name]], name)
    check_scores(columns[[name]], name, any_score)
  }
  for (name in roles$weights) {
    columns[[name]] <- as_numbers(columns[[name]], name)
    check_frequencies(columns[[name]], name)
  }
  for (name in roles$labels) {
    columns[[name]] <- tidy_labels(columns[[name]], name)
  }
  gaps <- lapply(columns[roles$names], is.na)
  for (name in if (!drop_missing) roles$names) {
    remedy <- "Fill them in, or leave those rows out with `drop_missing`."
    refuse(gaps[[name]], name, "missing", remedy)
  }
  kept <- which(!Reduce(`|`, gaps))
  if (length(kept) == 0L) {
    stop_input(no_rows)
  }
  structure(list2DF(lapply(columns[roles$names], `[`, kept)), kept = kept)
}
