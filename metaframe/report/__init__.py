"""The self-contained HTML page of a result. Its figures are in `metaframe.report.plots`."""

from metaframe.report.selection import render_report as render_report
