"""Figures and notebook views, from languages and numbers alone, so that a `Matrix` can show itself."""
