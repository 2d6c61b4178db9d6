"""From predictions to scores: per-language sums, then metrics, intervals and ties from those sums alone."""
