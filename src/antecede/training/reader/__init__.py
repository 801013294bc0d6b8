"""Train the reader: from labels, or from a larger reader."""
