"""The parts that tabs are built from: cards, controls and grids."""
