"""The pages that the service shows to people. Their routes are no part of the API."""
