"""Rahman and Ng's (2012) ranker for hard pronouns, with a file for each of its components."""
