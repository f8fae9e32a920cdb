"""Measures of what genes say about the class and about each other, and selection by them."""

from metaframe.information.measures import (
    neighbourhood_entropy,
    neighbourhood_joint_entropy,
    neighbourhood_mutual_information,
    neighbourhood_redundancy,
)
from metaframe.information.selection import mrmr

__all__ = [
    "mrmr",
    "neighbourhood_entropy",
    "neighbourhood_joint_entropy",
    "neighbourhood_mutual_information",
    "neighbourhood_redundancy",
]
