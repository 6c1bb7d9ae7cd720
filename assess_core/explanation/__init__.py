"""What drives a model, why it gives one case its prediction, and where it fails."""
