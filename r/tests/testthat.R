library(testthat)
library(calparity)

test_check("calparity")
