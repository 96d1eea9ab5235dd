# Reads the cases that metrics.py prints, and prints R's intervals and tests for each, one a line.
# Whole weights become repeated rows. Fractional ones have no counterpart here, so get no answers.

wilson <- function(hits) {
  if (length(hits) == 0) return(c(NA, NA))
  suppressWarnings(prop.test(sum(hits), length(hits), correct = FALSE))$conf.int[1:2]
}

mcnemar <- function(first_right, second_right) {
  only_first <- sum(first_right & !second_right)
  disagreements <- sum(first_right != second_right)
  if (disagreements <= 1000) return(binom.test(only_first, disagreements)$p.value)
  mcnemar.test(first_right, second_right)$p.value
}

answers <- function(case) {
  weights <- if (is.null(case$weights)) rep(1, length(case$actual)) else case$weights
  if (any(weights != round(weights))) return(setNames(list(), character()))
  rows <- rep(seq_along(weights), weights)
  actual <- case$actual[rows]
  predicted <- case$predicted[rows]
  score <- (case$votes[, 2] / rowSums(case$votes))[rows]
  roc <- pROC::roc(actual == 1, score, levels = c(FALSE, TRUE), direction = "<")
  list(
    "accuracy interval" = wilson(actual == predicted),
    "precision interval" = wilson(actual[predicted == 0] == 0),
    "recall interval" = wilson(predicted[actual == 0] == 0),
    "DeLong interval" = pROC::ci.auc(roc, method = "delong")[c(1, 3)],
    "interval of a mean" = t.test(score)$conf.int[1:2],
    # The rival answers class 1 in every other row, and class 0 in the rest.
    "McNemar's test" = mcnemar(actual == predicted, actual == rows %% 2)
  )
}

for (line in readLines(file("stdin"))) {
  cat(jsonlite::toJSON(answers(jsonlite::fromJSON(line)), digits = I(17), na = "null"), "\n")
}
