"""Finding tags in one picture, and their exact corners."""
