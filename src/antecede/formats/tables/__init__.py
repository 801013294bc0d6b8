"""Tables of texts: CSV, JSON Lines and Parquet, read into rows and written back."""
