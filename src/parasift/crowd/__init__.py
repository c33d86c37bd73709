"""Collecting paraphrases from a crowd."""
