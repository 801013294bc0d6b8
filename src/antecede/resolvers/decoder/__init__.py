"""From the reader's pointers to entities, speakers and probabilities."""
