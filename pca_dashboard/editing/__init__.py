"""Changes to a view that need its table or its fit, such as leaving out samples or keeping a name."""
