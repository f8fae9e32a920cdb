import gzip
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest

from metaframe import MetaframeError, read

HEAD = (
    '!Series_title\t"A study"\n'
    '!Sample_title\t"t1"\t"t2"\t"t3"\t"t4"\n'
    '!Sample_geo_accession\t"GSM1"\t"GSM2"\t"GSM3"\t"GSM4"\n'
    '!Sample_characteristics_ch1\t"age: 1"\t"state: ill"\t"age: 3"\t"age: 4"\n'
    '!Sample_characteristics_ch1\t"state: ill"\t""\t"state: well"\t"State: well"\n'
    '!series_matrix_table_begin\n"ID_REF"\t"GSM1"\t"GSM2"\t"GSM3"\t"GSM4"\n'
)
END = "!series_matrix_table_end\n"
WHOLE = gzip.compress(f'{HEAD}"p1"\t1\t2\t3\t4\n{END}'.encode())


@pytest.fixture
def geo(tmp_path, monkeypatch):
    """Publishes series on a loopback server. `announced` overstates a file's length."""
    pages = {}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            content, length = pages.get(self.path, (b"", 0))
            self.send_response(200 if self.path in pages else 404)
            self.send_header("Content-Length", str(length))
            self.end_headers()
            self.wfile.write(content)

        def log_message(self, *_):
            pass

    def publish(folder, files, announced=0):
        index = "".join(f'<a href="{name}_series_matrix.txt.gz">{name}_series_matrix.txt.gz</a>' for name in files)
        pages.clear()
        pages[f"/series/{folder}/matrix/"] = index.encode(), len(index)
        for name, content in files.items():
            pages[f"/series/{folder}/matrix/{name}_series_matrix.txt.gz"] = content, announced or len(content)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        monkeypatch.setenv("METAFRAME_GEO_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("METAFRAME_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        Thread(target=server.serve_forever, args=[0.01]).start()
        yield publish
        server.shutdown()


@pytest.mark.parametrize("folder", ["GSE4nnn/GSE4107", "GSEnnn/GSE12", "GSE123nnn/GSE123456"])
def test_a_series_is_fetched_once(geo, folder):
    series = folder.split("/")[1]
    geo(folder, {series: WHOLE})
    assert read(series).y.to_dict() == {"GSM1": "ill", "GSM2": "ill", "GSM3": "well", "GSM4": "well"}
    geo(folder, {})
    assert read(series.lower()).X["p1"].tolist() == [1, 2, 3, 4]


def test_a_missing_series(geo):
    with pytest.raises(MetaframeError, match="GSE12: GEO has no such series"):
        read("GSE12")


def test_several_platforms(geo):
    geo("GSEnnn/GSE12", {"GSE12-GPL1": b"other", "GSE12-GPL2": WHOLE})
    with pytest.raises(MetaframeError, match=r"several platforms.*GSE12-GPL1, GSE12-GPL2"):
        read("GSE12")
    assert read("GSE12-GPL2").X.shape == (4, 1)


def test_an_empty_table_still_labels_a_count_table(geo, tmp_path):
    geo("GSEnnn/GSE12", {"GSE12": gzip.compress((HEAD + END).encode())})
    with pytest.raises(MetaframeError, match=r"table is empty.*supplementary"):
        read("GSE12")
    (tmp_path / "counts.csv").write_text("gene,t4,t3,t2,t1\ng,1,2,3,4\n")
    assert read(tmp_path / "counts.csv", *tmp_path.rglob("*.gz")).y.tolist() == ["well", "well", "ill", "ill"]


@pytest.mark.parametrize(
    ("content", "announced"), [(WHOLE[:60], len(WHOLE)), (WHOLE[:60], 0), (b"<html>", 0), (b"", 0)]
)
def test_a_broken_transfer_is_not_cached(geo, tmp_path, content, announced):
    geo("GSEnnn/GSE12", {"GSE12": content}, announced)
    with pytest.raises(MetaframeError, match=r"GSE12: .* again"):
        read("GSE12")
    assert not list((tmp_path / "cache/geo").iterdir())
    geo("GSEnnn/GSE12", {"GSE12": WHOLE})
    assert read("GSE12").X.shape == (4, 1)
