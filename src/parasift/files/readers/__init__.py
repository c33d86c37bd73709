"""One reader for each format that a table comes in."""
