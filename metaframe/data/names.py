"""What the usual names of rows and columns mean, and how ids are compared and kept distinct."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import compress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from metaframe.arrays import Array

# Each is matched against a whole name, in any letter case. A space stands for any separator, or none.
GENE_ID = (
    "id ref|(gene|feature|transcript|probe|probe set|entrez|entrez gene|ensembl|ensembl gene|tracking|target) ids?"
    "|(gene )?accession( number)?|probes?|probe sets?|entrez|ensembl|composite element ref"
)
SYMBOL = "(gene|hgnc|hugo|mgi) symbols?|symbols?|(external )?gene names?|genes?|features?"
GENE_FACT = (
    "(gene )?(description|title|biotype|length)|gene type|(abs )?call(.[0-9]+)?|chr|chrom|chromosome|start|end|strand"
    "|(effective|transcript) length|width|locus|position|gweight|.*detection( p val(ue)?)?"
)
SAMPLE_ID = "(sample|array|specimen|cell)s?( (id|name|no|number))?|(sample |cell )?barcodes?|geo accession|file name"
SUBJECT = (
    r"(characteristics \[|(bcr|submitted|host) |_)?"
    "(patient|subject|donor|individual|participant|volunteer|person|case|mouse|rat|animal|pair)s?"
    r"( (id|identifier|no[.]?|num|number|#|name|code|barcode|submitter id))?(\]|[:.]ch1)?|u?subjid|pt? id|mrn"
)
ANY_ID = "id|names?|index|row( (id|names?))?|unnamed: 0|__index_level_0__"
CLASS = "(class|label|target)(es|s)?|class (label|name)"
LIKELY_CLASS = "y|outcome|diagnosis|phenotype|condition"
MAYBE_CLASS = (
    "group|status|response|treatment|genotype|tissue|disease( state)?|cancer|category|stage|grade"
    "|(sample |cell |sub|tumou?r |cancer )?type|(class|label|group|sample type) (id|code|num|number)"
)
NEVER_CLASS = "sex|gender|age|batch|replicate|lane|plate|fold|split|date|title|description|source name|eweight"
CLINICAL = (
    r"([a-z]+[\x20._-]){0,2}(stage|grade|gleason|purity|percent|survival|date|days|months)([\x20._-][a-z]+){0,3}"
    "|age (at|in) .+"
)
NUMBERING = r"(s[.] |serial |row )?(no|nr|num|number)[.]?|#|.+[\x20._-]id"
SUMMARY = "total|grand total|__[a-z_]+|n_(unmapped|multimapping|nofeature|ambiguous)"
ANY_CLASS = "|".join([CLASS, LIKELY_CLASS, MAYBE_CLASS])
SAMPLE_FACT = "|".join([SAMPLE_ID, SUBJECT, ANY_ID, NUMBERING, ANY_CLASS, NEVER_CLASS, CLINICAL])
ABOUT_GENES = "|".join([GENE_ID, SYMBOL, GENE_FACT])

GENE_LIKE = "ens[a-z]*[gt][0-9]{6,}.*|.+_[as]t|ilmn_[0-9]+|cg[0-9]{8}|a_[0-9]+_p[0-9]+|mimat[0-9]+|hsa-.+|gene [0-9]+"
SAMPLE_LIKE = "gsm[0-9]+.*|tcga[-.].+|gtex[-.].+|[sed]rr[0-9]+.*|.+[.](bam|cel)([.]gz)?|(sample|patient) [0-9]+"
_WRAPPING = re.compile(r"^.*[/\\](?=.*\.)|^x(?=\d)|\.(bam|sam|cel|txt|fastq)(\.gz)?$")
_SUFFIX = re.compile(r"__\d+$")
_MARKS = re.compile(r"[\W_]+")


def matching(names: Sequence[str], pattern: str) -> Array:
    """Which of the names the pattern matches."""
    whole = f"^#?({pattern.replace(' ', '[ ._-]?')})$"
    found: Array = pc.match_substring_regex(pa.array(names, pa.string()), whole, ignore_case=True).to_numpy(False)
    return found


def matches(name: str, pattern: str) -> bool:
    return bool(matching([name], pattern)[0])


def those_matching(names: Iterable[str], pattern: str) -> list[str]:
    given = list(names)
    return list(compress(given, matching(given, pattern)))


def among(names: Sequence[str], wanted: Iterable[str]) -> Array:
    """Which of the names are wanted, in any letter case."""
    if not (wanted := list(wanted)):
        return np.zeros(len(names), dtype=bool)
    given, chosen = (pc.utf8_lower(pa.array(texts, pa.string())) for texts in (names, wanted))
    found: Array = pc.is_in(given, chosen).to_numpy(False)
    return found


def loosely(sample: str) -> str:
    """What is left of an id after R, which turns `1-a` into `X1.a`, or without a file's folder and extension."""
    return _MARKS.sub(".", _WRAPPING.sub("", sample.casefold()))


def places_of(ids: list[str], cells: list[str]) -> list[list[int]]:
    """For each id, the cells that have it: as written or, where that is unambiguous, loosely."""
    exact, loose, namesakes = _index(cells, str), _index(cells, loosely), _index(ids, loosely)

    def places(name: str) -> list[int]:
        if name in exact:
            return exact[name]
        found = loose.get(key := loosely(name), [])
        return found if len(namesakes.get(key, [])) == len({cells[at] for at in found}) == 1 else []

    return [places(name) for name in ids]


def _index(cells: list[str], key: Callable[[str], str]) -> dict[str, list[int]]:
    places = defaultdict(list)
    for place, cell in enumerate(cells):
        if cell:
            places[key(cell)].append(place)
    return places


def stem(name: str) -> str:
    """An id without the suffix that `distinct` gave it."""
    return _SUFFIX.sub("", name)


def distinct(ids: list[str]) -> list[str]:
    """The ids, with `__2`, `__3` and so on after each repeat."""
    taken = set(ids)
    if len(taken) == len(ids):
        return ids
    seen: Counter[str] = Counter()
    result = []
    for name in ids:
        seen[name] += 1
        while seen[name] > 1 and f"{name}__{seen[name]}" in taken:
            seen[name] += 1
        result.append(name if seen[name] == 1 else f"{name}__{seen[name]}")
    return result
