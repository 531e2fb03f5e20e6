"""From pixels to inches: the camera model, its fit and error bounds, the planner and print sheets."""
