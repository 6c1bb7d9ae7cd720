# Reference values for the tests, computed by R from the shipped examples.
# Run from the repository's root: Rscript tests/reference/compute.R (needs pROC, MASS and jsonlite).
#
# Rows are numbered from 0, after incomplete ones are dropped. Two-class probabilities are for the
# event class. A higher score always means the event: nothing is flipped. Text columns use treatment
# coding with the first level in ASCII order as the baseline. Each key is explained where it is made.

suppressPackageStartupMessages({
  library(pROC)
  library(MASS)
  library(jsonlite)
})
invisible(Sys.setlocale("LC_COLLATE", "C"))

# An example's complete rows. Given an event, the outcome becomes a 0/1 column named y.
read_example <- function(key, event = NULL) {
  path <- file.path("assess_core", "examples", paste0(key, ".csv"))
  table <- na.omit(read.csv(path, na.strings = "", stringsAsFactors = TRUE))
  if (is.null(event)) return(table)
  cbind(table[-ncol(table)], y = as.integer(table[[ncol(table)]] == event))
}
position <- function(table) seq_len(nrow(table)) - 1
first10 <- function(values) unname(head(values, 10))
each <- function(names, compute) sapply(names, compute, simplify = FALSE)

credit <- read_example("credit", "bad")
heart <- read_example("heart", "yes")
markers <- read_example("markers", "malignant")
auto <- read_example("auto")

# ---- Scores ----

roc_of <- function(y, score) roc(y, as.numeric(score), levels = c(0, 1), direction = "<")
auc_of <- function(y, score) as.numeric(auc(roc_of(y, score)))

score_figures <- function(y, score) {
  curve <- roc_of(y, score)
  area <- as.numeric(auc(curve))
  events <- sum(y)
  others <- sum(1 - y)
  band <- function(specificity) as.numeric(auc(curve, partial.auc = specificity))
  best <- coords(curve, "best", best.method = "youden", transpose = FALSE)
  list(
    auc = area,
    delong_variance = var(curve, method = "delong"),
    # Normal interval on the AUC scale.
    delong_ci95 = as.numeric(ci.auc(curve, method = "delong"))[c(1, 3)],
    # Hanley and McNeil's (1982) formula, which pROC does not offer.
    hanley_mcneil_se = sqrt((area * (1 - area) + (events - 1) * (area / (2 - area) - area^2) +
      (others - 1) * (2 * area^2 / (1 + area) - area^2)) / (events * others)),
    # Raw areas for specificity 0.8-1 and 0.25-0.75.
    partial_auc_80_100 = band(c(1, 0.8)),
    partial_auc_25_75 = band(c(0.75, 0.25)),
    # max |TPR - FPR| and max (TPR - FPR).
    ks_two_sided = unname(suppressWarnings(ks.test(score[y == 1], score[y == 0]))$statistic),
    ks_signed = max(curve$sensitivities + curve$specificities - 1),
    # Every cut that maximises Youden's J. pROC's midpoint lies between two observed scores;
    # "score >= threshold" makes the same cut.
    youden = data.frame(
      midpoint = best$threshold,
      threshold = sapply(best$threshold, function(midpoint) min(score[score > midpoint])),
      sensitivity = best$sensitivity,
      specificity = best$specificity
    )
  )
}

# DeLong's paired test of first minus second; p is two-sided.
paired_delong <- function(table, first, second) {
  a <- roc_of(table$y, table[[first]])
  b <- roc_of(table$y, table[[second]])
  test <- roc.test(a, b, method = "delong", paired = TRUE)
  list(
    first = first, second = second, difference = as.numeric(auc(a)) - as.numeric(auc(b)),
    covariance = cov(a, b, method = "delong"), z = unname(test$statistic), p = test$p.value,
    ci95 = as.numeric(test$conf.int)
  )
}

score_set <- function(table, columns) list(
  columns = each(columns, function(column) score_figures(table$y, table[[column]])),
  paired_delong = combn(columns, 2, function(pair) paired_delong(table, pair[1], pair[2]), simplify = FALSE)
)

# ---- Two-class models ----

tight <- glm.control(epsilon = 1e-14, maxit = 200)
# glm takes standard errors from its last iteration but one, so restart it at the solution.
fit_logistic <- function(table, columns = setdiff(names(table), "y"), weights = NULL) {
  formula <- reformulate(c("1", columns), "y")
  rough <- glm(formula, binomial, table, weights = weights, control = tight)
  glm(formula, binomial, table, weights = weights, start = coef(rough), control = tight)
}

# Each returns the event's probability. "mle" divides covariances by n; priors are the class shares.
logistic <- function(train, test) predict(fit_logistic(train), test, type = "response")
linear <- function(train, test) predict(lda(y ~ ., train, method = "mle"), test)$posterior[, "1"]
quadratic <- function(train, test) predict(qda(y ~ ., train, method = "mle"), test)$posterior[, "1"]

model_figures <- function(table, model) {
  fitted <- model(table, table)
  fold <- position(table) %% 10
  list(
    # Fitted on every row and applied to the same rows.
    first10 = first10(fitted),
    apparent_auc = auc_of(table$y, fitted),
    # Row i is held out in fold i mod 10.
    # A rare level separates the training rows of credit's fold 3 (purpose "vacation") and heart's fold 4
    # (resting_ecg "abnormal ST-T wave"). One logistic coefficient diverges there, and glm warns.
    fold_auc = sapply(0:9, function(k) {
      auc_of(table$y[fold == k], model(table[fold != k, ], table[fold == k, ]))
    })
  )
}

# Entry 0 is the intercept alone; each later one adds a column. k counts the intercept and each dummy,
# and lr_p is the likelihood-ratio test against the entry before.
nested_logistic <- function(table) {
  columns <- setdiff(names(table), "y")
  fits <- lapply(0:length(columns), function(size) fit_logistic(table, head(columns, size)))
  log_lik <- sapply(fits, logLik)
  k <- sapply(fits, function(fit) fit$rank)
  list(
    added = c(NA, columns), log_lik = log_lik, k = k, aic = sapply(fits, AIC), bic = sapply(fits, BIC),
    lr_p = c(NA, pchisq(2 * diff(log_lik), diff(k), lower.tail = FALSE))
  )
}

# Names are R's: the column, then the level.
coefficients_of <- function(fit) list(
  names = names(coef(fit)), estimate = unname(coef(fit)), se = unname(sqrt(diag(vcov(fit))))
)

model_set <- function(table) {
  weights <- 1 + position(table) %% 3
  weighted <- fitted(fit_logistic(table, weights = weights))
  list(
    rows = nrow(table),
    logistic = model_figures(table, logistic),
    lda = model_figures(table, linear),
    # Each row is predicted by a complete refit without it, priors included.
    lda_leave_one_out_first10 = unname(sapply(1:10, function(row) linear(table[-row, ], table[row, ]))),
    # Row i has weight 1 + (i mod 3). The AUC is weighted too, by repeating rows.
    weighted_logistic = list(
      first10 = first10(weighted),
      apparent_weighted_auc = auc_of(rep(table$y, weights), rep(weighted, weights))
    ),
    nested_logistic = nested_logistic(table)
  )
}

# Logistic models fitted on the even rows and assessed on the odd rows.
held_out_half <- function(table, columns, rival_columns) {
  train <- table[position(table) %% 2 == 0, ]
  test <- table[position(table) %% 2 == 1, ]
  y <- test$y
  p <- predict(fit_logistic(train, columns), test, type = "response")
  rival <- predict(fit_logistic(train, rival_columns), test, type = "response")
  logit <- qlogis(p)
  line <- unname(coef(glm(y ~ logit, binomial, control = tight)))
  right <- (p >= 0.5) == y
  rival_right <- (rival >= 0.5) == y
  only <- c(sum(right & !rival_right), sum(!right & rival_right))
  list(
    columns = columns, first10 = first10(p), auc = auc_of(y, p),
    brier = mean((y - p)^2), log_loss = -mean(dbinom(y, 1, p, log = TRUE)),
    # Intercept and slope fitted together; then the intercept with the slope fixed at 1.
    calibration_intercept = line[1], calibration_slope = line[2],
    calibration_in_the_large = unname(coef(glm(y ~ offset(logit), binomial, control = tight))),
    # The exact two-sided test against a rival model, both cut at 0.5.
    mcnemar = list(
      rival_columns = rival_columns, only_model_right = only[1], only_rival_right = only[2],
      p = binom.test(only)$p.value
    )
  )
}

# Efron and Tibshirani's (1997) estimates on stored resamples, of the logistic AUC and the LDA error rate.
bootstrap_set <- function(table, count = 12) {
  set.seed(1)
  n <- nrow(table)
  y <- table$y
  bags <- replicate(count, sample(n, replace = TRUE), simplify = FALSE)
  estimates <- function(model, figure, out_of_bag, no_information, sign) {
    apparent <- figure(y, model(table, table))
    fits <- lapply(bags, function(bag) model(table[bag, ], table))
    oob <- out_of_bag(fits)
    optimism <- mean(mapply(function(p, bag) figure(y[bag], p[bag]) - figure(y, p), fits, bags))
    capped <- sign * max(sign * oob, sign * no_information)
    weight <- 0.632 / (1 - 0.368 * max((capped - apparent) / (no_information - apparent), 0))
    list(
      out_of_bag = oob, optimism = apparent - optimism, ".632" = 0.368 * apparent + 0.632 * oob,
      ".632+" = (1 - weight) * apparent + weight * capped
    )
  }
  called <- mean(linear(table, table) >= 0.5)
  list(
    columns = setdiff(names(table), "y"),
    resamples = lapply(bags, function(bag) bag - 1),
    logistic_auc = estimates(logistic, auc_of, function(fits) {
      mean(mapply(function(p, bag) auc_of(y[-bag], p[-bag]), fits, bags))
    }, 0.5, 1),
    # Each row's out-of-bag errors are averaged first.
    lda_error = estimates(linear, function(y, p) mean((p >= 0.5) != y), function(fits) {
      wrong <- mapply(function(p, bag) replace((p >= 0.5) != y, bag, NA), fits, bags)
      mean(rowMeans(wrong, na.rm = TRUE), na.rm = TRUE)
    }, mean(y) * (1 - called) + (1 - mean(y)) * called, -1)
  )
}

heart_numeric <- heart[sapply(heart, is.numeric)]
heart_models <- c(model_set(heart), list(
  logistic_coefficients = coefficients_of(fit_logistic(heart)),
  # The same complete rows, with the numeric columns only.
  bootstrap = bootstrap_set(heart_numeric),
  qda = c(list(columns = setdiff(names(heart_numeric), "y")), model_figures(heart_numeric, quadratic))
))

# ---- A numeric outcome ----

# k, and so AIC and BIC, count the variance. loo_mse is PRESS / n.
least_squares <- function(fit) list(
  log_lik = as.numeric(logLik(fit)), k = attr(logLik(fit), "df"), aic = AIC(fit), bic = BIC(fit),
  apparent_mse = mean(resid(fit)^2), loo_mse = mean((resid(fit) / (1 - hatvalues(fit)))^2)
)
auto_full <- lm(mpg ~ ., auto)
auto_models <- list(
  rows = nrow(auto),
  # mpg on a polynomial in horsepower.
  polynomial = lapply(1:6, function(degree) {
    c(list(degree = degree), least_squares(lm(mpg ~ poly(horsepower, degree), auto)))
  }),
  all_columns = c(least_squares(auto_full), list(first10 = first10(fitted(auto_full))))
)

# ---- Three classes ----

# Rows need only be complete in the four measurements, so birds of unknown sex stay.
measurements <- c("bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g")
penguins <- read.csv("assess_core/examples/penguins.csv", stringsAsFactors = TRUE)
penguins <- na.omit(penguins[c(measurements, "species")])

# LDA fitted on every row and applied to the same rows. Posterior columns follow `classes`.
species_lda <- function(columns) {
  species <- penguins$species
  fitted <- predict(lda(penguins[columns], species, method = "mle"), penguins[columns])
  list(
    columns = columns,
    first10 = unname(fitted$posterior[1:10, ]),
    apparent_errors = sum(max.col(fitted$posterior, "first") != as.integer(species)),
    hand_till_auc = as.numeric(multiclass.roc(species, fitted$posterior)$auc),
    one_against_rest_auc = each(levels(species), function(class) {
      auc_of(as.integer(species == class), fitted$posterior[, class])
    })
  )
}

# ---- The file ----

p_values <- c(0.04, 0.001, 0.03, 0.6, 0.012, 0.03, 0.7)
values <- list(
  software = c(list(R = format(getRversion())), each(c("pROC", "MASS"), function(name) format(packageVersion(name)))),
  scores = list(
    markers = score_set(markers, c("radius", "concavity", "texture")),
    # Duration has many ties, and age has an AUC below 0.5.
    credit = score_set(credit, c("duration_months", "age")),
    credit_half = held_out_half(
      credit, c("checking_account", "duration_months", "credit_history", "savings"), c("duration_months", "age")
    )
  ),
  models = list(
    credit = model_set(credit),
    heart = heart_models,
    auto = auto_models,
    penguins = list(
      rows = nrow(penguins), classes = levels(penguins$species),
      lda = species_lda(measurements), weak_lda = species_lda(c("bill_depth_mm", "body_mass_g"))
    )
  ),
  holm = list(p = p_values, adjusted = p.adjust(p_values, method = "holm"))
)
write_json(values, "tests/reference/values.json", digits = I(15), auto_unbox = TRUE, na = "null", pretty = TRUE)
