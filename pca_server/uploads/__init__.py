"""Receiving a file, and reading it again."""
