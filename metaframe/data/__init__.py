"""From a file to a dataset: open, parse, lay out, label."""
