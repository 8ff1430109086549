"""Labelled tables, each made once for the page, the API and the exports."""
