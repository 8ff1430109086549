from itertools import count

import pytest

from pca_dashboard.errors import Unreadable
from pca_dashboard.limits import Limits
from pca_dashboard.reading import read_table
from pca_dashboard.table import Reading


@pytest.fixture
def save(tmp_path):
    """Write text or bytes to a file whose name tells nothing of its format."""
    numbers = count()

    def save(content):
        path = tmp_path / f"upload-{next(numbers)}"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def read(save):
    """Read a file's content, and check on the way that the reading that is reported repeats the result."""

    def read(content, *, groups=None, limits=None, min_samples=2, **choices):
        path = save(content)
        options = {"limits": limits or Limits(), "min_samples": min_samples}
        options["sample_sheet"] = None if groups is None else save(groups)
        table, report = read_table(path, Reading(**choices), **options)
        if not table.notes and (report.used.separator, report.used.header) in [(",", 1), ("\t", 1)]:
            return table, report  # nothing was out of the ordinary
        again, _ = read_table(path, Reading.model_validate_json(report.used.model_dump_json()), **options)
        assert again.values.tobytes() == table.values.tobytes()
        assert (again.variables, again.notes) == (table.variables, table.notes)
        assert again.labels.equals(table.labels) and again.groups.equals(table.groups)
        return table, report

    return read


@pytest.fixture
def refusal(read):
    """The message with which a file's content is refused."""

    def refusal(content, error=Unreadable, **choices):
        with pytest.raises(error) as caught:
            read(content, **choices)
        return str(caught.value)

    return refusal
