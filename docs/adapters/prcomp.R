# R's prcomp behind the protocol of `pcaref conform`. It needs the jsonlite package.
#
#   pcaref conform --command "Rscript prcomp.R"
#   pcaref conform --command "Rscript prcomp.R scale" --standardize

standardize <- "scale" %in% commandArgs(trailingOnly = TRUE)

answer <- function(request) {
  k <- request$n_components
  rows <- do.call(rbind, lapply(request$rows, as.double))
  fit <- prcomp(rows, scale. = standardize, rank. = k)
  variance <- fit$sdev^2
  list(
    explained_variance = variance[1:k],
    explained_variance_ratio = variance[1:k] / sum(variance),
    components = t(fit$rotation),
    mean = fit$center,
    scores = fit$x
  )
}

input <- file("stdin", "r")
while (length(line <- readLines(input, n = 1)) > 0) {
  reply <- tryCatch(
    answer(jsonlite::parse_json(line)),
    error = function(error) list(error = jsonlite::unbox(conditionMessage(error)))
  )
  # jsonlite rounds to 4 decimals unless it is told otherwise; a double needs 17 digits.
  cat(jsonlite::toJSON(reply, digits = I(17)), "\n", sep = "")
  flush(stdout())
}
