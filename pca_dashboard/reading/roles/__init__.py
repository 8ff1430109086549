"""Stage 4: each column becomes a variable, a label or a group, or is ignored."""
