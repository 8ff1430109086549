"""How far a decomposition can be trusted: the number of components, intervals and tests of adequacy."""
