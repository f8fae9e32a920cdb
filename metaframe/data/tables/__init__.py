"""Tools for readers of formats that are rows of cells: text → grid → table."""
