"""Corpora, and the overlaps measured on them."""
