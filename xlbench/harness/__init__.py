"""From a matrix to predictions: features, folds, and fitting each method in each fold."""
