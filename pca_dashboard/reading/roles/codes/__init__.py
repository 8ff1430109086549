"""Finding the columns of numbers that are no measurements, such as ids, class codes and coordinates."""
