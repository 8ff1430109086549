"""The names of exported files, which start with their dataset's."""

import re

# A point in a name need not start an extension, as in "Trial 2.5 mg" or "St.Louis", so only these go.
_TEXT = "csv|tsv|tab|txt|text|dat|data|prn|asc|gct|dist"
_BINARY = "xlsx|xlsm|xls|ods|parquet|sav|zsav|dta|sas7bdat|xpt|zip|gz|bz2|xz"
EXTENSIONS = rf"(?<=.)(\.({_TEXT}|{_BINARY}))+$"  # the page's script names saved figures by it too
LONGEST_STEM = 80  # letters


def file_stem(name: str) -> str:
    """Return a dataset's name without its extensions, and without the characters that Windows forbids."""
    stem = re.sub(EXTENSIONS, "", name, flags=re.IGNORECASE)
    return re.sub(r'[\\/:*?"<>|]', "_", stem)[:LONGEST_STEM]
