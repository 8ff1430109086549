"""Everything that is drawn: the page, its tabs, their components and figures, and the report."""
