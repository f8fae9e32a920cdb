"""Measures of what genes say about the class and about each other, and selection by them."""

from metaframe.information.selection import mrmr

__all__ = ["mrmr"]
