"""Which predictive model to trust, and how well it will really do."""
