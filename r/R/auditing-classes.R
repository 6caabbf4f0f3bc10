# The exact columns of an output, from the table that declares each one exact or close.
exact_columns <- function(output) {
  path <- system.file("classes.csv", package = "calparity", mustWork = TRUE)
  classes <- utils::read.csv(path, colClasses = "character")
  own <- classes$output == output & classes$method == "" & classes$class == "exact"
  unlist(strsplit(classes$columns[own], ";", fixed = TRUE))
}
