"""The outputs of the adapter that `default` uses for `paraphrase` and `gist`. Each is log-odds."""

# The kind of fault, where there is one.
CAUSES = ("contradiction", "roles", "unrelated")
# forward: the first text supports all of the second. backward: the reverse.
# gist: they are more or less equivalent.
OUTPUTS = ("forward", "backward", "gist", *CAUSES)
