"""The catalogue of models, their preprocessing, and the fast linear fits."""
