"""Reuse between documents: finding it, making it for tests, and measuring the finder."""
