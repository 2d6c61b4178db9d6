"""Leaderboard entries: their format, and loading, scoring, writing and verifying them."""
