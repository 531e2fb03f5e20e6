"""The computer as a player of any game, in a live game or a simulated one."""
