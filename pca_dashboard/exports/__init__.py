"""Results as files. Everything here is made from the `Table`, so it reveals no more than a link does."""
