"""From training samples to a panel and its model: prepare, run the stages, settle the size, fit."""
