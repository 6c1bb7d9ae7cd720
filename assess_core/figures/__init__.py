"""Results as Plotly figures, for the pages, the report and notebooks alike."""
