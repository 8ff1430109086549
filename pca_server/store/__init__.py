"""The data folder: records in SQLite, and files that arrive by atomic rename."""
