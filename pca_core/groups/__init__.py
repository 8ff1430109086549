"""Groups of samples: how they differ, whether they are replicates, and how clusters are found."""
