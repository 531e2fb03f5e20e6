"""Places a unit's untagged stands: from its tags and its formation, and then by their edges in the picture."""
