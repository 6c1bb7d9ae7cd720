"""The simulations behind the Learn pages. Each is a function of its settings and a seed."""
