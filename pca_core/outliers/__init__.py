"""Samples that lie far from a model: Hotelling's T², the residual Q, and their limits."""
