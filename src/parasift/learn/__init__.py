"""Training and evaluation on labelled pairs."""
