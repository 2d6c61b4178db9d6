"""Runs plugin code in worker processes, here or on a cluster, and caches what it returns."""
