"""How complex a model should be: held-out error, bias and variance, SRM, AIC and BIC."""

from assess_core.complexity.bounds import vapnik_bound

__all__ = ["vapnik_bound"]
