"""Reading a file into a table: formats → cells → structure → roles. `reader.py` lists the steps in order."""

from pca_data.reading.formats.encoding import ENCODINGS
from pca_data.reading.preview import RawPreview, raw_preview
from pca_data.reading.reader import read_table
from pca_data.reading.template import Template, match_names

__all__ = ["ENCODINGS", "RawPreview", "Template", "match_names", "raw_preview", "read_table"]
