"""The guided set-up: a draft of a set-up file, the edits that shape it, and what the cameras make of it."""
