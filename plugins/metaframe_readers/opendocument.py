"""The merged cells of an .ods workbook, which calamine does not report."""

import zipfile
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

Ranges = list[tuple[tuple[int, int], tuple[int, int]]]
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_ROW, _SHEET = f"{_TABLE}table-row", f"{_TABLE}table"
_HEIGHT, _WIDTH = f"{_TABLE}number-rows-spanned", f"{_TABLE}number-columns-spanned"
_ROW_COPIES, _CELL_COPIES = f"{_TABLE}number-rows-repeated", f"{_TABLE}number-columns-repeated"


def merged_ranges(path: Path) -> dict[str, Ranges]:
    """For each sheet, the first and last (row, column) of its merged cells."""
    from xml.etree.ElementTree import iterparse

    sheets: dict[str, Ranges] = {}
    ranges: Ranges = []
    top = 0
    with zipfile.ZipFile(path) as archive, archive.open("content.xml") as content:
        for _, element in iterparse(content):
            if element.tag == _ROW:
                copies = int(element.get(_ROW_COPIES, 1))
                ranges += _starting_in(element, top, copies)
                top += copies
                element.clear()
            elif element.tag == _SHEET:
                sheets[element.get(f"{_TABLE}name", "")] = ranges
                ranges, top = [], 0
    return sheets


def _starting_in(row: "Element", top: int, row_copies: int) -> Ranges:
    ranges: Ranges = []
    left = 0
    for cell in row:  # The cells that a merged one covers are there too, and keep their places.
        height, width, copies = int(cell.get(_HEIGHT, 1)), int(cell.get(_WIDTH, 1)), int(cell.get(_CELL_COPIES, 1))
        if height * width > 1:
            ranges.append(((top, left), (top + height * row_copies - 1, left + width * copies - 1)))
        left += copies
    return ranges
