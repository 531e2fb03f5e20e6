"""A game in play: its actions, where its stands are, and what each seat sees."""
