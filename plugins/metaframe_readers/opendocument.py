"""The merged cells of an .ods workbook, which calamine does not report."""

import zipfile
from pathlib import Path
from xml.etree.ElementTree import Element, iterparse

Ranges = list[tuple[tuple[int, int], tuple[int, int]]]
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def merged_ranges(path: Path) -> dict[str, Ranges]:
    """For each sheet, the first and last (row, column) of its merged cells."""
    sheets: dict[str, Ranges] = {}
    ranges: Ranges = []
    top = 0
    with zipfile.ZipFile(path) as archive, archive.open("content.xml") as content:
        for _, element in iterparse(content):
            if element.tag == f"{_TABLE}table-row":
                ranges += _starting_in(element, top)
                top += _count(element, "rows-repeated")
                element.clear()
            elif element.tag == f"{_TABLE}table":
                sheets[element.get(f"{_TABLE}name", "")] = ranges
                ranges, top = [], 0
    return sheets


def _starting_in(row: Element, top: int) -> Ranges:
    ranges: Ranges = []
    left = 0
    for cell in row:  # The cells that a merged one covers are there too, and keep their places.
        height, width, copies = (_count(cell, what) for what in ("rows-spanned", "columns-spanned", "columns-repeated"))
        if height * width > 1:
            ranges.append(((top, left), (top + height * _count(row, "rows-repeated") - 1, left + width * copies - 1)))
        left += copies
    return ranges


def _count(element: Element, what: str) -> int:
    return int(element.get(f"{_TABLE}number-{what}", 1))
