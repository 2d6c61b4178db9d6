"""Folds, fitting and the control; then metrics, intervals and ties from per-language sums."""
