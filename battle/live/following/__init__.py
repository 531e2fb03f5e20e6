"""Move first: books what the table shows, so that a legal move takes no tap."""
