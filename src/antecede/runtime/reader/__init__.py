"""The network that reads a text in one pass: its format, its graph and its output."""
