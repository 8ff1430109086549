"""Single variables: their order, their quality of representation, and how they relate to each other."""
