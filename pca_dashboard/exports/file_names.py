"""The names of exported files, which start with their dataset's."""

import re

# Only these extensions are removed, since a point need not start one, as in "Trial 2.5 mg" or "St.Louis".
_TEXT = "csv|tsv|tab|txt|text|dat|data|prn|asc|gct|dist|html|htm|jsonl|ndjson|json"
_BINARY = "xlsx|xlsm|xls|ods|parquet|sav|zsav|por|dta|sas7bdat|xpt|rds|rdata|rda|mat|npy|npz|zip|gz|bz2|xz"
# The page's script uses the same pattern to name saved figures.
EXTENSIONS = rf"(?<=.)(\.({_TEXT}|{_BINARY}))+$"
LONGEST_STEM = 80  # characters


def file_stem(name: str) -> str:
    """Return a dataset's name without its extensions, and without the characters that Windows forbids."""
    stem = re.sub(EXTENSIONS, "", name, flags=re.IGNORECASE)
    return re.sub(r'[\\/:*?"<>|]', "_", stem)[:LONGEST_STEM]
