"""A phrase tree for each sentence, from the reader, spaCy or a treebank."""
