"""Answers to a questionnaire: answer scales in words, codes for no answer, and lists of ticked boxes."""
