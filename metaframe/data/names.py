"""What the usual names of rows and columns mean, and how ids are compared and kept distinct."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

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
SUBJECT = "(patient|subject|donor|individual|participant|case|mouse|animal|pair)s?( (id|no|number))?"
ANY_ID = "id|names?|index|row( (id|names?))?|unnamed: 0|__index_level_0__"
CLASS = "(class|label|target)(es|s)?|class (label|name)"
LIKELY_CLASS = "y|outcome|diagnosis|phenotype|condition"
MAYBE_CLASS = (
    "group|status|response|treatment|genotype|tissue|disease( state)?|cancer|category|stage|grade"
    "|(sample |cell |sub|tumou?r |cancer )?type|(class|label|group|sample type) (id|code|num|number)"
)
NEVER_CLASS = "sex|gender|age|batch|replicate|lane|plate|fold|split|date|title|description|source name|eweight"
NUMBERING = r"(s[.] |serial |row )?(no|nr|num|number)[.]?|#|.+[\x20._-]id"
SUMMARY = "total|grand total|__[a-z_]+|n_(unmapped|multimapping|nofeature|ambiguous)"
SAMPLE_FACT = "|".join([SAMPLE_ID, SUBJECT, ANY_ID, NUMBERING, CLASS, LIKELY_CLASS, MAYBE_CLASS, NEVER_CLASS])
ABOUT_GENES = "|".join([GENE_ID, SYMBOL, GENE_FACT])

GENE_LIKE = "ens[a-z]*[gt][0-9]{6,}.*|.+_[as]t|ilmn_[0-9]+|cg[0-9]{8}|a_[0-9]+_p[0-9]+|mimat[0-9]+|hsa-.+|gene [0-9]+"
SAMPLE_LIKE = "gsm[0-9]+.*|tcga[-.].+|gtex[-.].+|[sed]rr[0-9]+.*|.+[.](bam|cel)([.]gz)?|(sample|patient) [0-9]+"
TCGA_PATIENT = r"^tcga[-.]\w{2}[-.]\w{4}"
_WRAPPING = re.compile(r"^.*[/\\](?=.*\.)|^x(?=\d)|\.(bam|sam|cel|txt|fastq)(\.gz)?$")
_MARKS = re.compile(r"[\W_]+")


def matching(names: Sequence[str], pattern: str) -> Array:
    """Which of the names the pattern matches."""
    whole = f"^#?({pattern.replace(' ', '[ ._-]?')})$"
    found: Array = pc.match_substring_regex(pa.array(names, pa.string()), whole, ignore_case=True).to_numpy(False)
    return found


def among(names: Sequence[str], wanted: Iterable[str]) -> Array:
    """Which of the names are wanted, in any letter case."""
    given, chosen = (pc.utf8_lower(pa.array(texts, pa.string())) for texts in (names, list(wanted)))
    found: Array = pc.is_in(given, chosen).to_numpy(False)
    return found


def loosely(sample: str) -> str:
    """What is left of an id after R, which turns `1-a` into `X1.a`, or without a file's folder and extension."""
    return _MARKS.sub(".", _WRAPPING.sub("", sample.casefold()))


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
