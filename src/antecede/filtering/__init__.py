"""The filter for noun phrases that introduce nothing that a pronoun could pick up."""
