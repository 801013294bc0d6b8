"""What we know about English: phrases, mentions, agreement, binding and rewriting."""
