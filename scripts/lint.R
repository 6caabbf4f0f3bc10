# Lint all R code, tests included.

# lintr looks names up in the installed package and on the search path.
library(calparity)
library(testthat)

folders <- c("r", "python", "parity_tests", "shared_data", "benchmarks", "examples", "scripts")
files <- list.files(folders, "[.]R$", recursive = TRUE, full.names = TRUE)
linters <- lintr::linters_with_defaults(line_length_linter = lintr::line_length_linter(100L))
lints <- unlist(lapply(files, lintr::lint, linters = linters), recursive = FALSE)
for (lint in lints) print(lint)
cat(length(files), "R files,", length(lints), "lints\n")
quit(status = as.integer(length(lints) > 0L))
