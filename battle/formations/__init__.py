"""Labelled units in play: how each is drawn up, and which stand carries its label."""
