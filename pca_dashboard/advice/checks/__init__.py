"""Reasons to distrust the picture, each with its evidence and, where there is one, its fix."""
