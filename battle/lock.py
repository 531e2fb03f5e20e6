"""The one lock on the rules and their geometry."""

import threading

# Shapely's prepared shapes are cached across games, and two threads must not use one at once.
ONE_AT_A_TIME = threading.RLock()
