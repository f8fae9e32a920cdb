"""Orange's .tab: a row of names, a row of types, a row of flags, then one row a sample."""

import re
from itertools import islice, zip_longest
from pathlib import Path

import attrs

from metaframe.components import Reader, Request, Table, component
from metaframe.errors import MetaframeError


@component("orange")
class Orange(Reader):
    """Orange's tab format. Its class, meta, ignore and weight columns are no genes."""

    def claims(self, path: Path, head: bytes) -> bool:
        from metaframe.data.files import open_bytes
        from metaframe.data.limits import LINE_BYTES

        if not re.match(rb"[^\r\n]*\t", head):
            return False
        with open_bytes(path) as stream:  # The names alone may be longer than `head`.
            stream.readline(LINE_BYTES)
            types = stream.readline(len(head)).replace(b"\0", b"").strip().split(b"\t")
        return sum(kind in (b"c", b"continuous") for kind in types) > len(types) / 2 or b"continuous" in types

    def read(self, path: Path, request: Request) -> Table:
        from metaframe.data.files import TextFile
        from metaframe.data.tables.layout import lay_out
        from metaframe.data.tables.text import Dialect, read_grid

        file = TextFile.measure(path)
        with file.open() as stream:
            rows = list(islice(Dialect().rows(stream), 3))
        if len(rows) < 3:
            raise MetaframeError("it is cut short within its three header rows. Get or save it again.")
        roles = {name.strip(): set(flags.split()) for name, flags in zip_longest(rows[0], rows[2], fillvalue="")}
        classes = [name for name, flags in roles.items() if flags & {"class", "c"}]
        aside = [name for name, flags in roles.items() if flags & {"meta", "m", "ignore", "i", "weight", "w"}]
        request = attrs.evolve(request, samples_in="rows", traits=(*request.traits, *classes, *aside))
        table = lay_out(read_grid(file, rows[0], 3, Dialect(decimal=request.decimal or "."), request), request)
        return attrs.evolve(table, target=classes[0] if len(classes) == 1 else None)
