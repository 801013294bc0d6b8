"""Data sets with gold answers, and the measures taken on them."""
