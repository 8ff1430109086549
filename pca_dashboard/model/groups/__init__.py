"""Groups of samples: clusters, named selections, and the comparison of levels."""
