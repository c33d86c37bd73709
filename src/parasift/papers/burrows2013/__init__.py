"""Burrows, Potthast and Stein 2013, on Webis-CPC-11."""
