"""The web page of a run or of the leaderboard."""
