"""Training examples that no one has to label: text changed so that its labels carry over."""
