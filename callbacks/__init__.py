"""The Dash callbacks: a file for each part of the page."""
