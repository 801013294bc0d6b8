"""The HTML report. Its markup is made in Python, so that no script counts offsets."""
