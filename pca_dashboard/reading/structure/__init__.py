"""Stage 3: which rows are the header, which are samples, and which only surround the table."""
