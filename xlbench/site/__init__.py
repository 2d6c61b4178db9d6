"""The web page of a run or of the leaderboard, and the leaderboard's README."""
