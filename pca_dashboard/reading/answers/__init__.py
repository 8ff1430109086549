"""Answers to a questionnaire: scales in words, codes for no answer, and lists of ticked boxes."""
