"""What a table's cells mean beyond what is written: a number for a missing value, or a gap for zero."""
