"""What an analysis means, in sentences: the headline, the longer reading and the verdicts."""
