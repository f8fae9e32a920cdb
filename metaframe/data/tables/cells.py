"""Turns a block of cells into numbers, and sets the text aside."""

import attrs
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from metaframe.arrays import Array, Floats, Ints

NUMBER = r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?"
MISSING = ["", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "-nan", "null", "none", "missing", "?", ".", "-", "--"]
_SWAP_MARKS = bytes.maketrans(b".,", b",.")


@attrs.frozen(eq=False)
class Cells:
    numbers: Floats
    """(rows, columns), with NaN where a cell holds no number."""
    places: Ints
    """Flat positions of the cells whose text is kept."""
    texts: pa.Array
    is_word: Array
    """Which of those are neither a number nor a missing value."""


def parse(cells: pa.Array, verbatim: Array, decimal: str) -> Cells:
    """`cells` holds the rows end to end. Where `verbatim` (rows, columns) is set, even a number keeps its text."""
    pointed = _swap_marks(cells) if decimal == "," else cells
    plain = _seem_numbers(pointed) & ~verbatim.ravel()
    try:
        numbers = _cast(pointed, plain)
    except pa.ArrowInvalid:  # Something such as a date begins and ends like a number.
        plain &= _are_numbers(pointed)
        numbers = _cast(pointed, plain)

    others = np.flatnonzero(~plain)
    trimmed = pc.replace_substring(pc.utf8_trim_whitespace(pointed.take(others)), "−", "-")
    is_number = _are_numbers(trimmed)
    numbers[others] = np.where(is_number, _cast(trimmed, is_number), np.nan)
    texts = pc.utf8_trim_whitespace(cells.take(others))
    is_word = ~is_number & ~pc.is_in(pc.ascii_lower(texts), pa.array(MISSING)).to_numpy(False)

    # Among words, `NA` may be a name.
    height, width = verbatim.shape
    rows, columns = np.divmod(others, width)
    wordy_rows = (
        np.bincount(rows[is_word], minlength=height) > np.bincount(rows[is_number], minlength=height) + width / 4
    )
    wordy_columns = np.bincount(columns[is_word], minlength=width) > height / 4
    kept = is_word | verbatim[rows, columns] | wordy_rows[rows] | wordy_columns[columns]
    kept &= pc.not_equal(texts, "").to_numpy(False)
    return Cells(numbers.reshape(height, width), others[kept], texts.filter(kept), is_word[kept])


def _seem_numbers(cells: pa.Array) -> Array:
    """Which cells begin and end as a number does. This spares nearly all of them a regular expression."""
    _, offset_buffer, byte_buffer = cells.buffers()
    offsets = np.frombuffer(offset_buffer, np.int32, len(cells) + 1, 4 * cells.offset)
    text = np.frombuffer(byte_buffer or b"\0", np.uint8)
    first, last = text.take(offsets[:-1], mode="clip"), text.take(offsets[1:] - 1, mode="clip")
    # Bytes wrap below zero, so each difference tests a range: from - to 9, and from 0 to 9.
    seem: Array = (first - ord("-") < 13) & (last - ord("0") < 10) & (offsets[1:] > offsets[:-1])
    return seem


def _are_numbers(cells: pa.Array) -> Array:
    found: Array = pc.match_substring_regex(cells, f"^{NUMBER}$").to_numpy(False)
    return found


def _cast(cells: pa.Array, chosen: Array) -> Floats:
    """The chosen cells as numbers. The other places hold anything."""
    valid = pa.py_buffer(np.packbits(chosen, bitorder="little"))
    _, offsets, text = cells.buffers()
    masked = pa.Array.from_buffers(pa.string(), len(cells), [valid, offsets.slice(4 * cells.offset), text])
    return np.frombuffer(masked.cast(pa.float64()).buffers()[1], np.float64, len(cells))


def _swap_marks(cells: pa.Array) -> pa.Array:
    valid, offsets, text = cells.buffers()
    swapped = pa.py_buffer(text.to_pybytes().translate(_SWAP_MARKS))
    return pa.Array.from_buffers(pa.string(), len(cells), [valid, offsets, swapped], offset=cells.offset)
