"""The resolvers: each answers the questions of one document."""
