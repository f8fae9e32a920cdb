"""Repeats the whole selection inside outer folds, and weighs the evidence."""
