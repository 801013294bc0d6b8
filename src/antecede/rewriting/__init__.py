"""Which edits to make, and their wording."""
