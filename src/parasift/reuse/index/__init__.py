"""A collection of sources, read once and stored: its format, its updates and its search."""
