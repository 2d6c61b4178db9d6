"""Advice for people who train models: which source to use, the scores of pairs not run, and what to run."""
