"""Exact fast fits of LDA, logistic regression, ridge and least squares over many splits.

The table is encoded once. A split's preprocessing is then a linear map of that encoding, and its moments
are those of all rows less those of its test rows. A fit that cannot be made exactly in this way is
declined, with None, and goes to scikit-learn.
"""
