"""Whether a model holds in another cohort, centre or period, and how firmly the rows pin it down."""
