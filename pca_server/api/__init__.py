"""The HTTP routes, the rules of access, and the web servers that run them."""
