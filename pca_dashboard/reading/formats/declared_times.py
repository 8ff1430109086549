"""The dates and durations of SPSS, Stata and SAS: numbers whose display format says what they count.

pyreadstat converts only the commonest formats, and wraps durations at 24 hours, so it is not asked to.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pca_dashboard.reading.arrays import Floats, Strings
from pca_dashboard.reading.formats.columnar import as_text
from pca_dashboard.reading.formats.input_file import Meaning

_DAY = 86_400  # seconds
_YEAR = 365 * _DAY
_SPSS_EPOCH = np.datetime64("1582-10-14", "ms")
_EPOCH = np.datetime64("1960-01-01", "ms")  # of Stata and SAS
_STATA_WEEKS = 52  # in every year: the last week takes the days that are left over
_FARTHEST = 8000 * _YEAR  # from an epoch; beyond it, a year would have five digits


def _moments(seconds: Floats, epoch: np.datetime64 = _EPOCH) -> Strings:
    """Write seconds since the epoch as dates, with the time of day unless that is midnight."""
    milliseconds = np.where(np.abs(seconds) < _FARTHEST, np.round(seconds * 1000), np.nan)
    return as_text(pa.array(epoch + milliseconds.astype("timedelta64[ms]")))


def _days(days: Floats) -> Strings:
    return _moments(np.floor(days) * _DAY)


def _first_days(months: Floats) -> Floats:
    """Return the first day of each month. Both months and days count from January 1960."""
    starts = _EPOCH.astype("datetime64[M]") + months.astype("timedelta64[M]")
    return np.asarray(
        (starts.astype("datetime64[D]") - _EPOCH.astype("datetime64[D]")) / np.timedelta64(1, "D")
    )


def _periods(periods: Floats, months: int) -> Strings:
    """Write each period of so many months as its first day."""
    return _days(_first_days(np.floor(periods) * months))


def _weeks(weeks: Floats) -> Strings:
    years, week = np.divmod(np.floor(weeks), _STATA_WEEKS)
    return _days(_first_days(12 * years) + 7 * week)


def _durations(seconds: Floats) -> Strings:
    """Write each number of seconds as hours, minutes and seconds, such as 183:53:03."""
    known = np.abs(seconds) < _FARTHEST
    size = np.round(np.abs(np.where(known, seconds, 0)), 6)
    minutes, rest = np.divmod(size, 60)
    hours, minutes = np.divmod(minutes, 60)
    # With 100 added and then cut off, every number has two digits before its fraction.
    parts = [
        pc.utf8_slice_codeunits(as_text(pa.array(np.round(part + 100, 6))), 1) for part in (minutes, rest)
    ]
    text = pc.binary_join_element_wise(pc.utf8_lpad(as_text(pa.array(hours)), 2, "0"), *parts, ":")
    signed = pc.binary_join_element_wise(pc.if_else(seconds < 0, "-", ""), text, "")
    return pc.if_else(known, signed, "")


def _clock_times(seconds: Floats) -> Strings:
    """Write numbers whose format shows a time alone. A large one is a moment whose date is merely hidden."""
    return pc.if_else(np.abs(seconds) < _YEAR, _durations(seconds), _moments(seconds))


@dataclass(frozen=True)
class TimeFormat:
    pattern: str  # that the whole of a display format fits
    write: Callable[[Floats], Strings]


_WIDTH = r"\d*(?:\.\d*)?"
_SPSS = (
    TimeFormat(
        rf"(?:[AEJS]?DATE|DATETIME|YMDHMS|MOYR|QYR|WKYR){_WIDTH}", partial(_moments, epoch=_SPSS_EPOCH)
    ),
    TimeFormat(rf"[DM]?TIME{_WIDTH}", _durations),
)
# What follows the letter of the unit only sets the display. %d is the old spelling of %td.
_STATA = (
    TimeFormat(
        r"%-?t[cC](?:[Hh]{2}|Hh|MM|mm|SS|ss?|[aA]\.?[mM]|[-_:., +])+", lambda ms: _clock_times(ms / 1000)
    ),
    TimeFormat(r"%-?t[cC].*", lambda ms: _moments(ms / 1000)),  # %tC counts leap seconds too: under a minute
    TimeFormat(r"%-?t?d.*", _days),
    TimeFormat(r"%-?tw.*", _weeks),
    TimeFormat(r"%-?tm.*", partial(_periods, months=1)),
    TimeFormat(r"%-?tq.*", partial(_periods, months=3)),
    TimeFormat(r"%-?th.*", partial(_periods, months=6)),
)
_SAS_MOMENTS = (
    r"DATETIME|DATEAMPM|MDYAMPM|DT(?:DATE|MONYY|WKDATX|YEAR|YYQC)|(?:[BE]|IS)8601(?:D[NTXZ]|LX)|NLDATM\w*"
)
_SAS_DAYS = (
    r"DATE|DAY|DOWNAME|JULDAY|JULIAN|MINGUO|MONNAME|MONTH|MONYY|NENGO|QTRR?|YEAR|YYMON|WEEK(?:DAY|[UVW])|"
    r"(?:WEEK|WORD)DAT[EX]|(?:DDMMYY|MMDDYY|YYMMDD|MMYY|YYMM|YYQR?)[BCDNPS]?|YYWEEK[UVW]|(?:[BE]|IS)8601DA|"
    r"NLDATE\w*|EURDF(?:DD|DE|DN|DWN|MN|MY|WDX|WKX)"
)
_SAS = (
    TimeFormat(rf"(?i:{_SAS_MOMENTS}|EURDFDT){_WIDTH}", _moments),
    TimeFormat(rf"(?i:{_SAS_DAYS}){_WIDTH}", _days),
    TimeFormat(rf"(?i:TIME|HHMM|HOUR|MMSS){_WIDTH}", _durations),
    TimeFormat(rf"(?i:TOD|TIMEAMPM|NLTIM(?:E|AP)|(?:[BE]|IS)8601(?:T[MXZ]|LZ)){_WIDTH}", _clock_times),
)
_FORMATS = {"sav": _SPSS, "dta": _STATA, "sas7bdat": _SAS, "xpt": _SAS}

_YEARS = r"%-?ty.*"
# Days of the week, months of the year, and Stata's steps of time in a unit or calendar that the file lacks.
_CODES = {"sav": rf"(?:WKDAY|MONTH){_WIDTH}", "dta": r"%-?t[bg].*"}


def time_writer(kind: str, display_format: str) -> Callable[[Floats], Strings] | None:
    """Return the function that writes numbers of this format as text, or None if they are no times."""
    return next((one.write for one in _FORMATS[kind] if re.fullmatch(one.pattern, display_format)), None)


def calendar_meaning(kind: str, display_format: str) -> Meaning | None:
    """Return what numbers of this format are, if they tell a time but are written as plain numbers."""
    if re.fullmatch(_YEARS, display_format):
        return "year"
    if kind in _CODES and re.fullmatch(_CODES[kind], display_format):
        return "code"
    return None
