"""The 52 event cards, a module for each suit."""
