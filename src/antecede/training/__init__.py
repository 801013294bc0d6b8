"""Fitting and calibrating the learned resolvers. Needs the `train` extra."""
