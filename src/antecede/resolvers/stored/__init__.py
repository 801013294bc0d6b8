"""The trained document resolvers: a scorer of mention pairs, under a decoder of entities."""
