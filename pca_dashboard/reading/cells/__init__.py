"""Stage 2: the text of each cell to a number, a date, a word or a missing value."""
