"""The solvers behind a decomposition, and what follows from one: rotations, errors and quality."""
