"""From the reader's pointers to entities, referents and speakers."""
