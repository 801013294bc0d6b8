"""From a corpus of plain text to the count tables that `knowledge` consults."""
