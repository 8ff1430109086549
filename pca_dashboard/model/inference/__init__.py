"""What the rows can prove: their replicates and their order in time, and the number of components."""
