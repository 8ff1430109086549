"""The patterns that tell features from samples, and so which way round a table is.

They are for names as `vocabulary.plain_name` gives them. languages/english.toml says what each key means.
"""

import re

from pca_dashboard.reading.cells.languages import any_of, any_word, words

_NO_LETTER = "[^a-zà-ÿ]"
_OTHER_SCRIPT = re.compile(r"[^\x00-\u024f]")  # Unicode's blocks of Latin letters end there


def _containing(key: str) -> str:
    """Return a pattern for names with one of the key's words.

    A word in another script may be a part of a longer one, since Korean and Japanese join their words.
    """
    latin = [word for word in words(key) if not _OTHER_SCRIPT.search(word)]
    joined = [word for word in words(key) if word not in latin]
    return rf"(?:.*{_NO_LETTER})?{any_of(' '.join(latin))}(?:{_NO_LETTER}.*)?|.*{any_of(' '.join(joined))}.*"


FEATURE = _containing("orientation.feature")
DESCRIPTOR = _containing("orientation.descriptor")
SAMPLE = _containing("orientation.sample")
SAMPLE_HEADING = _containing("orientation.sample_heading")
TIME = _containing("orientation.time")
VARIABLE_STEM = any_word("orientation.numbered_variable")

# fmt: off
# The names that features get, such as "OTU_12", "ENSG00000141510", "1007_s_at" or "k__Bacteria".
FEATURE_ID = any_word("orientation.numbered_feature") + r" ?\d+|" + any_of(r"""
    (?:ens[a-z]*[gtp]|fbgn|wbgene|at\dg|loc|[nx][mpr]|ilmn|cg|rs|hmdb|k)_\d{5,}(?:\s\d+)? \d+\s(?:\w\s)?at
    (?:\w{3}\s)?(?:mi_r|let)\s\d.* [opq]\d[a-z\d]{3}\d(?:;.*)? m\d+t\d+ [dk]\s(?:bacteria|archaea|fungi).*
    [acgt]{20,}
""")
# The chemical elements and oxides that laboratories commonly report, perhaps with a unit of measurement.
ELEMENT = any_of(r"""
    li be b na mg al si p s cl k ca sc ti v cr mn fe co ni cu zn ga as se br rb sr y zr nb mo ag cd sn sb cs
    ba la ce nd hg pb th u (?:si|ti|al2|fe2?|mn|mg|ca|na2|k2|p2)_o\d?
""") + r"(?: ?[(\[].*)?"
# The name of an instrument's or a sequencer's file, or a sample's number in a public archive.
SAMPLE_FILE = any_of(r"""
    .*\s(?:bam|sam|fastq|fq|cel|idat|mz_x?ml|cdf|wiff|spc|spa|dpt|jdx|txt|csv)(?:\s.*)?
    .*\d\s(?:raw|d)(?:\s.*)? (?:gsm|[sed]r[rsx]|sam[ned]a?)\d{4,}.* (?:tcga|gtex)\s.*
""")
# fmt: on
