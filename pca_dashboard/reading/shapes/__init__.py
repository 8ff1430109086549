"""Tables of other shapes, rearranged to have a row for each sample."""
