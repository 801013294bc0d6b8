"""Common sense for the pronouns in doubt."""
