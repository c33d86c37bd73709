"""Reuse made on purpose: the heuristics of Burrows et al. (2013, section 2.1), and test corpora."""
