"""A table with its outcome and column roles, and the account of its rows."""
