"""One game: its set-up file, journal, overlay, film and report, and the join of vision and rules."""
