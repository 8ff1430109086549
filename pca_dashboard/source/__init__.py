"""The first stage of an analysis: a table, its columns, and the running of computations on it."""
