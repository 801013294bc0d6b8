"""The measures that users take on their own data."""
