"""An analysis and its stages: the fit, the components as they are shown, and the map of distances."""
