"""The first stage of reading, which turns the bytes of a file in any format into rows of text."""
