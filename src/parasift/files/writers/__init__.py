"""One writer for each format that a table goes out in."""
