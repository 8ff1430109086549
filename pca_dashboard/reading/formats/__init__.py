"""Stage 1: the bytes of a file, in any format, to rows of text."""
