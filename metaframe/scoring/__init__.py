"""Cross-validated scores of gene subsets: on compiled kernels where they apply, else through scikit-learn."""

from metaframe.scoring.subsets import linear_weights, score_subsets, subset_scorer

__all__ = ["linear_weights", "score_subsets", "subset_scorer"]
