from metaframe.cli import script

script()
