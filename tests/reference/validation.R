# Reference values for the tests of validation, computed by R from the shipped examples.
# Run from the repository's root: Rscript tests/reference/validation.R
# It needs rms, metafor, pmsampsize, nnet, survival and jsonlite.

suppressPackageStartupMessages({
  library(rms)
  library(metafor)
  library(pmsampsize)
  library(jsonlite)
})
read_example <- function(key) {
  na.omit(read.csv(file.path("assess_core", "examples", paste0(key, ".csv")), na.strings = ""))
}

# Logistic regression on the first 600 loans, judged on the other 400.
credit <- read_example("credit")
credit$y <- as.integer(credit$credit_risk == "bad")
numbers <- head(setdiff(names(credit)[sapply(credit, is.numeric)], "y"), 4)
fit <- glm(reformulate(numbers, "y"), binomial, credit[1:600, ])
y <- credit$y[601:1000]
risk <- predict(fit, credit[601:1000, ], type = "response")
checked <- val.prob(risk, y, pl = FALSE)
log_odds <- qlogis(risk)
line <- glm(y ~ log_odds, binomial)
level <- glm(y ~ offset(log_odds), binomial)
knots <- quantile(log_odds, c(0.05, 0.35, 0.65, 0.95))
ends <- data.frame(log_odds = qlogis(quantile(risk, c(0.01, 0.99))))
smaller <- glm(reformulate(numbers[1:2], "y"), binomial, credit)
test <- anova(smaller, glm(reformulate(numbers, "y"), binomial, credit), test = "LRT")

# Each clinic judged by a logistic regression on the others. Variances are DeLong's, glm's and Debray's.
gums <- read_example("gums")
gums$y <- as.integer(gums$still_bleeding == "yes")
columns <- head(setdiff(names(gums)[sapply(gums, is.numeric)], "y"), 4)
of_clinic <- function(clinic) {
  own <- gums[gums$clinic == clinic, ]
  p <- predict(glm(reformulate(columns, "y"), binomial, gums[gums$clinic != clinic, ]), own, type = "response")
  wins <- outer(p[own$y == 1], p[own$y == 0], function(a, b) (a > b) + (a == b) / 2)
  auc <- mean(wins)
  variance <- var(rowMeans(wins)) / nrow(wins) + var(colMeans(wins)) / ncol(wins)
  slope <- glm(own$y ~ qlogis(p), binomial, control = list(epsilon = 1e-14))
  c(qlogis(auc), variance / (auc * (1 - auc))^2, coef(slope)[[2]], vcov(slope)[2, 2],
    log(sum(own$y) / sum(p)), (1 - mean(own$y)) / sum(own$y))
}
clinics <- sapply(sort(unique(gums$clinic)), of_clinic)
pool <- function(row, back) {
  model <- rma(clinics[row, ], clinics[row + 1, ], method = "REML", test = "knha", control = list(threshold = 1e-12))
  p <- predict(model, transf = back)
  list(estimate = p$pred, lower = p$ci.lb, upper = p$ci.ub, usual_lower = p$pi.lb, usual_upper = p$pi.ub,
       tau2 = model$tau2, i2 = model$I2 / 100)
}

riley <- function(...) {
  invisible(capture.output(found <- pmsampsize(...)))
  found$sample_size
}
penguins <- read_example("penguins")
species <- nnet::multinom(species ~ bill_depth_mm, penguins, trace = FALSE, reltol = 1e-15, Hess = TRUE)
auto <- read_example("auto")
logged <- lm(log(mpg) ~ weight, auto)

values <- list(
  cohort = list(
    columns = numbers, auc = checked[["C (ROC)"]], brier = checked[["Brier"]],
    line = c(checked[["Intercept"]], checked[["Slope"]]), slope_interval = confint.default(line)[2, ],
    intercept = c(coef(level)[[1]], confint.default(level)), observed_expected = sum(y) / sum(risk),
    smooth_ends = unname(predict(glm(y ~ rcs(log_odds, knots), binomial), ends, type = "response"))
  ),
  added_value = c(test$Deviance[2], test$Df[2], test$`Pr(>Chi)`[2]),
  centres = list(
    columns = columns, auc = pool(1, plogis), calibration_slope = pool(3, identity), observed_expected = pool(5, exp)
  ),
  sample_size = c(
    riley(type = "b", csrsquared = 0.288, parameters = 24, prevalence = 0.174),
    riley(type = "b", csrsquared = 0.05, parameters = 8, prevalence = 0.03),
    riley(type = "b", csrsquared = 0.5, parameters = 3, prevalence = 0.5),
    riley(type = "c", rsquared = 0.2, parameters = 25, intercept = 1.9, sd = 0.6),
    riley(type = "c", rsquared = 0.7, parameters = 10, intercept = 26, sd = 8),
    riley(type = "b", cstatistic = 0.89, parameters = 24, prevalence = 0.174)
  ),
  multinomial = list(slopes = unname(coef(species)[, 2]), errors = unname(summary(species)$standard.errors[, 2])),
  log_outcome = list(
    slope = c(coef(logged)[[2]], confint(logged)[2, ]),
    first = unname(head(exp(fitted(logged)), 3)) * mean(exp(resid(logged)))
  ),
  kaplan_meier = 1 - summary(survival::survfit(survival::Surv(auto$weight, auto$mpg < 25) ~ 1), times = 3000)$surv
)
write_json(values, "tests/reference/validation.json", digits = I(15), auto_unbox = TRUE, pretty = TRUE)
