"""The judge, its verdicts, and the models that it runs."""
