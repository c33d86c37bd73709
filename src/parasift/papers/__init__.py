"""Reproductions of Wan et al. 2006 and Burrows et al. 2013."""
