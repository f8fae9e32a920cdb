"""Expression values with their labels, ready for selection."""

import attrs
import pandas as pd


@attrs.frozen(eq=False)
class Dataset:
    X: pd.DataFrame
    """Samples x genes, float64, as written. Index and columns are distinct strings."""
    y: pd.Series
    """Each sample's class name, on X's index. None from `read_samples`."""
    groups: pd.Series | None = None
    """Samples of one group, such as a patient, must stay in one fold."""
    notes: tuple[str, ...] = ()
    """Sentences on what was inferred, dropped or unmatched."""
    name: str = ""
    symbols: dict[str, str] = attrs.field(factory=dict)
    """The symbol of each gene id that has one."""
    subjects: pd.Series | None = None
    """Each sample's patient or the like, or empty text, where the file names them; also if none repeats."""
