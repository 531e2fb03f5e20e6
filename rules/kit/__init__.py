"""What wargames share. A game passes in its own numbers, and nothing here knows which game it is."""
