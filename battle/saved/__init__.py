"""A saved game: its journal, and what is kept beside it."""
