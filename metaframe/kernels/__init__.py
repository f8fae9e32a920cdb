"""Compiled numerical code. Importing a module here imports numba, so callers do it as late as they can."""
