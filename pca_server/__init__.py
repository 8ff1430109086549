"""The HTTP API, who may do what, response headers, and the web servers."""
