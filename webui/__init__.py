"""The web server: routes, the WebSocket and seats. `client/` holds the browser code."""
