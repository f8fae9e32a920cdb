import gzip
import tracemalloc

import h5py
import openpyxl
import pytest
from scipy import sparse
from scipy.io import savemat

from metaframe import MetaframeError, read


def packed(piece, repeats, head=b""):
    def write(path):
        path.write_bytes(gzip.compress(head) + gzip.compress(piece, 1) * repeats)

    return write


def far_cell(path):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1000000"] = "gene", 1
    book.save(path)


def vast_anndata(path):
    with h5py.File(path, "w") as file:
        file.create_dataset("X", (1_000_000, 100_000), "f4", chunks=True)
        for name in ("obs", "var"):
            file.create_group(name).attrs["_index"] = "_index"


def vast_matlab(path):
    savemat(path, {"X": sparse.csc_array((1_000_000, 100_000))}, appendmat=False)


@pytest.mark.parametrize(
    ("write", "limit"),
    [
        (packed(b"0" * (1 << 20), 1000), "bytes in a line"),
        (packed(b"g,1,2\n" * 100_000, 1000), "rows"),
        (packed(b"0," * 3_000_000 + b"\n", 2), "columns"),
        (packed(b"0," * 4_000_000, 3, b"gene,a\n" + b"g,1\n" * 100), "columns"),
        (packed((b"0," * 50_000 + b"\n") * 10, 10_000), "cells"),
        (far_cell, "cells in a sheet"),
        (vast_anndata, "cells"),
        (vast_matlab, "cells"),
    ],
)
def test_vast_input_is_refused_before_the_memory_is_taken(tmp_path, write, limit):
    write(tmp_path / "vast")
    tracemalloc.start()
    try:
        with pytest.raises(MetaframeError, match=f"past the limit of [0-9,]+ {limit}"):
            read(tmp_path / "vast")
        assert tracemalloc.get_traced_memory()[1] < 200e6
    finally:
        tracemalloc.stop()


def test_a_methylation_array_is_within_the_limits(tmp_path):
    probes = "".join(f"cg{n:08},0.1,0.2,0.3,0.4\n" for n in range(900_000))
    (tmp_path / "beta.csv").write_text("probe,a,b,c,d\nclass,x,y,x,y\n" + probes)
    assert read(tmp_path / "beta.csv").X.shape == (4, 900_000)


def test_a_large_cohort_is_within_the_limits(tmp_path):
    samples = "".join(f"s{n},{'xy'[n % 2]},{n}.5,{n % 7}\n" for n in range(50_000))
    (tmp_path / "cohort.csv").write_text("sample,class,g1,g2\n" + samples)
    assert read(tmp_path / "cohort.csv").X.shape == (50_000, 2)
