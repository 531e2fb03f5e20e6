"""The games. Nothing here sees a pixel, clock, socket or random generator."""
