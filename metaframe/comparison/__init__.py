"""Runs several recipes on the same folds and budget, and weighs their differences."""
