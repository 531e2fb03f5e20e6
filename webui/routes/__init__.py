"""Each module here with a `router` is part of the API."""
