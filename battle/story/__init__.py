"""A game told as a story: its moments, their captions and the score. Films, the report and the TV share it."""
