"""Readers of the file formats in which expression data come."""

from metaframe.components import Component, hookimpl
from metaframe_readers.anndata import AnnData
from metaframe_readers.delimited import Delimited
from metaframe_readers.excel import Excel
from metaframe_readers.genepattern import Cls, Gct, Res
from metaframe_readers.geo import SeriesMatrix
from metaframe_readers.matlab import Matlab
from metaframe_readers.orange import Orange
from metaframe_readers.parquet import Parquet
from metaframe_readers.weka import Arff


@hookimpl
def metaframe_components() -> list[type[Component]]:
    return [Delimited, Excel, Parquet, SeriesMatrix, Gct, Res, Cls, Arff, Orange, Matlab, AnnData]
