"""From frames to stand positions. Nothing here knows a rule."""
