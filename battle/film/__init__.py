"""Recording a game, and making films of it."""
