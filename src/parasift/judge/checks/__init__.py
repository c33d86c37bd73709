"""Checks that need no model, one kind of fault a file."""
