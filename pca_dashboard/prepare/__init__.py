"""The recipe and its steps, which turn a table into the matrix that is decomposed."""
