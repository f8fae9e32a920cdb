"""Every speed figure of the manual, with the peers measured in the same run: python benchmarks/speed.py"""

import commands
import reading
import searches
from common import print_table

import filters
import scoring


def cells(work: str, against: str, target: float, ratio: float) -> list[str]:
    shown = f"{ratio:,.0f}×" if ratio >= 10 else f"{ratio:.2f}×"
    return [work, against, f"{target:,g}×", shown if ratio >= target else f"**{shown}**"]


if __name__ == "__main__":
    rows = (cells(*row) for part in (scoring, searches, filters, reading) for row in part.rows())
    print_table(["Work", "Against", "Target", "Measured"], rows)
    searches.tables()
    commands.tables()
