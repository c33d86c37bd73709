"""Judging whole files, as a stream."""
