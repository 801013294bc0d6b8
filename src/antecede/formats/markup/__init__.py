"""Formats that mix prose with markup. Each gives a `Text` that hides the markup."""
