"""The Plotly figures. Each is a pure function of an analysis or of one of its results."""
