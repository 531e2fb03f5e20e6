"""Following stands from frame to frame."""
