"""The owner's repairs of a table: splitting its columns and choosing its rows."""
