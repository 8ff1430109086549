"""What is done to a table before it is decomposed: transforms, and the imputation of missing cells."""
