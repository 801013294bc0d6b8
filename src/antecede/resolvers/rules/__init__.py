"""Hobbs, LRC, centering, the sieve and the baselines."""
