"""Running, caching and cancelling computations."""
