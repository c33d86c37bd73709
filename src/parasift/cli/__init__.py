"""The command line: read arguments, call down, show."""
