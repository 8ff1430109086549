"""The second stage of reading: each cell's text becomes a number, a date, a word or a missing value."""
