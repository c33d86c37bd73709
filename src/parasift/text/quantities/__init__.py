"""Numbers, measures, dates and times in a text, read as values."""
