"""Fetches the series matrix of a GEO accession, once."""

import os
import re
from http.client import HTTPException
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.error import HTTPError
from urllib.request import urlopen

from platformdirs import user_cache_path

from metaframe.data import limits
from metaframe.data.files import TextFile
from metaframe.data.loading import reading
from metaframe.errors import MetaframeError, listing

_SERVER = "https://ftp.ncbi.nlm.nih.gov/geo"
_SUFFIX = "_series_matrix.txt.gz"
_PATIENCE = 60
_CHUNK = 1 << 20


def series_matrix(accession: str) -> Path:
    """The cached file of `GSE4107`, or of one platform of a series, as in `GSE14520-GPL571`."""
    wanted = accession.upper()
    cached = Path(os.environ.get("METAFRAME_CACHE") or user_cache_path("metaframe")) / "geo" / (wanted + _SUFFIX)
    if cached.is_file():
        return cached
    series = wanted.partition("-")[0]
    server = (os.environ.get("METAFRAME_GEO_URL") or _SERVER).rstrip("/")
    folder = f"{server}/series/GSE{series[3:-3]}nnn/{series}/matrix/"
    try:
        cached.parent.mkdir(parents=True, exist_ok=True)
        _download(folder + _choose(folder, series, wanted) + _SUFFIX, cached)
    except (OSError, HTTPException, EOFError) as error:
        if isinstance(error, HTTPError) and error.code == 404:
            raise MetaframeError("GEO has no such series, or it is still private. Check the accession.") from None
        raise MetaframeError(f"the download failed ({error}). Try again, or fetch the file from {folder}") from None
    return cached


def _choose(folder: str, series: str, wanted: str) -> str:
    with urlopen(folder, timeout=_PATIENCE) as response:
        page = response.read(_CHUNK).decode("latin-1")
    offered = sorted(set(re.findall(rf"({series}(?:-GPL\d+)?){re.escape(_SUFFIX)}", page)))
    if wanted in offered:
        return wanted
    if not offered:
        raise MetaframeError(f"GEO lists no series matrix at {folder}. Look among the series' supplementary files.")
    problem = "it has several platforms" if wanted == series else "it has no separate matrix for that platform"
    raise MetaframeError(f"{problem}. Give one of: {listing(offered, 30)}.")


def _download(url: str, cached: Path) -> None:
    """Only a whole file enters the cache."""
    with TemporaryDirectory(dir=cached.parent) as scratch:
        partial = Path(scratch, cached.name)
        with urlopen(url, timeout=_PATIENCE) as response, partial.open("wb") as file:
            while chunk := response.read(_CHUNK):
                file.write(chunk)
                limits.check(file.tell(), limits.FILE_BYTES, "bytes")
            if response.length or not file.tell():
                raise EOFError("the transfer broke off")
        with reading():
            TextFile.measure(partial)  # Unpacks it all, which checks its length and checksum.
        partial.replace(cached)
