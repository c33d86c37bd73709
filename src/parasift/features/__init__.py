"""Measures of a pair of texts, one family a file."""
