"""Single samples: their ranking, the outliers among them, and rows that are projected onto the fit."""
