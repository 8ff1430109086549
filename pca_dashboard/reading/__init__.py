"""Reading a file into a table.

The stages are formats, cells, structure and roles, and `reader.py` lists their steps in order.
"""

from pca_dashboard.reading.answers.stored_scales import with_shown_scales, without_first_files_words
from pca_dashboard.reading.cells.spelling import match_names, plain_spelling
from pca_dashboard.reading.cells.vocabulary import MACHINE_MARKS, TYPED_MARKS
from pca_dashboard.reading.formats.encoding import ENCODINGS, lookup_encoding
from pca_dashboard.reading.formats.file_type import is_packed
from pca_dashboard.reading.percent_units import (
    PercentUnits,
    about_earlier_rules,
    about_guessed_percent_units,
    percent_units_questions,
)
from pca_dashboard.reading.preview import RawPreview, raw_preview
from pca_dashboard.reading.reader import read_table
from pca_dashboard.reading.repairs.wanted import INHERITED_REPAIRS
from pca_dashboard.reading.structure.totals import summary_names
from pca_dashboard.reading.template import Template
from pca_dashboard.reading.values.far_values import columns_with_code
from pca_dashboard.reading.values.gaps import TICKS

__all__ = [
    "ENCODINGS",
    "INHERITED_REPAIRS",
    "MACHINE_MARKS",
    "TICKS",
    "TYPED_MARKS",
    "PercentUnits",
    "RawPreview",
    "Template",
    "about_earlier_rules",
    "about_guessed_percent_units",
    "columns_with_code",
    "is_packed",
    "lookup_encoding",
    "match_names",
    "percent_units_questions",
    "plain_spelling",
    "raw_preview",
    "read_table",
    "summary_names",
    "with_shown_scales",
    "without_first_files_words",
]
