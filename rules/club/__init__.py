"""A club's own game: its charts give the sides, troops, weapons, terrain and modifiers."""
