"""The coverage study: how often the product's intervals hold a truth that simulation makes known."""
