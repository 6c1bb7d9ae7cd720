"""What is handed over: the final model, scored files, the report, exports and study files."""
