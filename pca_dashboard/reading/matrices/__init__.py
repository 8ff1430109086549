"""Distance matrices: recognising them, checking them, and making a table of them."""
