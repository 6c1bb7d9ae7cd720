"""Whether the plan that runs untouched finds the best model, and how soon."""
