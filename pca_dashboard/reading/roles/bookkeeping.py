"""Columns that a tool writes for itself, and columns that locate a person. They start out ignored."""

import re
from dataclasses import dataclass

import numpy as np

from pca_dashboard.reading.arrays import Mask, Strings, matches
from pca_dashboard.reading.cells.languages import any_of


@dataclass(frozen=True)
class Tool:
    """The column names that a tool writes, as patterns for `plain_name`.

    A common word such as "status" counts as bookkeeping only beside one of the tool's marks.
    """

    marks: str  # the names by which the tool's files are recognised
    columns: str  # the names of its bookkeeping columns
    least: int = 2  # a file needs this many names of either kind; a tool with common names needs more
    # Kinds of measurement, the best first. Beside the first kind that occurs, other numbers are bookkeeping.
    measurements: tuple[str, ...] = ()
    flags: str = ""  # the names of columns in which `FLAGGED` marks a row that is to be left out
    total_times: str = ""  # the names that open its block of timings, which follows the answers


FLAGGED = "+"
_TIMING = re.compile(r"(?P<question>.*\S) ?time(?:\s.*)?")  # a question's code, and perhaps then its text

# fmt: off
_TOOLS = {
    "Qualtrics": Tool(
        r"""response_id recorded_date duration_\(?in_seconds\)? location_l.*tude distribution_channel
            user_language""",
        r"""(?:start|end|recorded)_date status response_type progress duration.*seconds\)? finished
            recipient.* external.*reference location_(?:l.*tude|accuracy) distribution_channel
            user_language response_set
            q_(?:recaptcha|relevant|total_duration|ballot|duplicate|url|straightlining|unanswered).*
            sc\d+ .*(?:first_click|last_click|page_submit|click_count) (?:fl|q)_\d+_do(?:\s.*)?""",
    ),
    "LimeSurvey": Tool(
        """submitdate.* lastpage.* startlanguage.* date_submitted last_page start_language letzte_seite
        datum_abgeschickt dernière_page date_de_soumission última_página fecha_de_envío
        interviewtime.*""",
        r"""
            (?:submitdate|lastpage|startlanguage|seed|token|startdate|datestamp|ipaddr|refurl|interviewtime)(?:\s.*)?
            date_(?:submitted|started|last_action) last_page start_language access_code referrer_url
            total_time (?:group|question)_time.* datum_(?:abgeschickt|gestartet|letzte).*
            letzte_seite start_sprache zufalls.* gesamtzeit (?:gruppen|fragen?)zeit.*
            date_de_(?:soumission|lancement|la_dernière).* dernière_page langue_de_départ tête_de_série
            (?:durée|temps)_totale? durée_pour.* fecha_de_(?:envío|inicio|la_última).* última_página
            (?:lenguaje|idioma)_inicial semilla tiempo_(?:total|del_grupo|de_la_pregunta).*""",
        total_times=r"interviewtime.* group_time_\d.*",
    ),
    "SurveyMonkey": Tool(
        "collector_(?:id|nm)",
        r"""collector_(?:id|nm) (?:start|end)_date date_(?:created|modified) (?:first|last)_name
            custom_(?:data)?_\d*""",
    ),
    "Google Forms": Tool(
        "timestamp zeitstempel horodat.* marca_temporal 타임스탬프 タイムスタンプ",
        r"""e_mail.* username adresse_e_mail dirección_de_correo.* 이메일_주소 メールアドレス
        (?:total)?_score punktzahl puntuación 점수 スコア .*\[(?:score|feedback)\]""",
        least=3,
    ),
    "Microsoft Forms": Tool(
        "completion_time fertigstellungszeit heure_de_fin hora_de_finalización 완료_시간 完了時刻",
        r"""(?:start|completion|last_modified)_time (?:start|fertigstellungs)zeit heure_de_(?:début|fin)
        hora_de_(?:inicio|finalización) (?:시작|완료)_시간 (?:開始|完了)時刻 e_mail name nom nombre 이름 名前
        total_points (?:points|feedback)\s.*""",
        least=3,
    ),
    "SoSci Survey": Tool(
        "questnnr",
        r"""serial ref questnnr mode started time\d+ time_(?:sum|rsi) mailsent lastdata status finished
            q_viewer (?:last|max)page missing missrel deg_time""",
    ),
    "KoboToolbox and ODK": Tool(
        "submission_(?:time|date) deviceid",
        """start end today deviceid uuid index submi.* status version
            .*(?:latitude|longitude|altitude|precision)""",
        least=3,
    ),
    "featureCounts and other tables of genes or peaks": Tool(
        "gene_id #?chr #?chrom chromosome(?:_name)? seqnames? strand ensembl.* transcript_id",
        r"""#?chr #?chrom chromosome(?:_name)? seqnames? strand
            (?:chrom|gene|tx)?_(?:start|end|stop)(?:_position|_\(bp\))?
            (?:gene|exon|transcript|eff|effective)?_length width pos position gc(?:_content)? entrez.*
            base_mean log2_fold_change lfc_se stat pvalue padj""",
    ),
    "MaxQuant": Tool(
        r"(?:majority)?_protein_ids razor_\+_unique_peptides leading_razor_protein",
        r"""peptides.* peptide_counts.* (?:razor_\+)?_unique_peptides.* .*sequence_(?:coverage|length).*
            mol_weight.* number_of_proteins q_value score ms_ms_count.*""",
        flags=r"(?:c\s)?(?:reverse|decoy|(?:potential)?_contaminant|only_identified_by_site)",
        measurements=(
            r"lfq_intensity\s.+", r"reporter_intensity_corrected\s\d+\s.+",
            r"reporter_intensity_corrected\s.+", r"ratio_h_l_normalized\s.+", r"intensity\s.+",
        ),
    ),
    "MZmine": Tool("row_m_z", r"row\s.+"),
}
_LATITUDE = any_of(r"(?:.*\s)?(?:lat|latitude?|breitengrad|위도|緯度)(?:\s?\(.*|\s(?:dd|deg.*|n))?")
_LONGITUDE = any_of(r"(?:.*\s)?(?:long?|lng|longitude?|längengrad|경도|経度)(?:\s?\(.*|\s(?:dd|deg.*|[ew]))?")
_ADDRESS = any_of("""
    ip_add?r(?:ess)? zip zip_code post_(?:al)?_code plz postleitzahl code_postal código_postal 우편_번호
    郵便番号 street straße strasse house_number hausnummer
""")
# fmt: on
_ANY = "|".join([*(any_of(tool.marks) for tool in _TOOLS.values()), _LATITUDE, _ADDRESS])


def find_bookkeeping(names: Strings, numeric: Mask) -> Mask:
    """Return a mask of the columns that are a tool's bookkeeping or locate a person, by their plain names."""
    found = np.zeros(len(names), bool)
    if not matches(names, _ANY).any():
        return found
    for tool in _TOOLS.values():
        if (marks := matches(names, any_of(tool.marks))).any():
            own = matches(names, any_of(f"{tool.columns} {tool.flags}"))
            if tool.total_times:
                own |= _find_timings(names, tool)
            if (marks | own).sum() >= tool.least:
                kinds = (matches(names, any_of(pattern)) for pattern in tool.measurements)
                found |= own | next((numeric & ~kind for kind in kinds if kind.any()), False)
    north, east = matches(names, _LATITUDE), matches(names, _LONGITUDE)
    if north.any() and east.any():
        found |= north | east
    found[1:] |= matches(names[1:], _ADDRESS)  # in the first column, postcodes are the samples
    return found


def find_flags(names: Strings) -> Mask:
    """Return a mask of the columns that flag rows. "Reverse" counts only beside a mark or a second flag."""
    found = np.zeros(len(names), bool)
    for tool in _TOOLS.values():
        if tool.flags and (flags := matches(names, any_of(tool.flags))).any():
            marks = matches(names, any_of(tool.marks))
            if (marks | flags).sum() >= tool.least:
                found |= flags
    return found


def _find_timings(names: Strings, tool: Tool) -> Mask:
    """Return which columns hold the time spent on a question. "bedTime" may be a question itself.

    A timing follows the total time, or is named after another column.
    """
    timings = [_TIMING.fullmatch(name) for name in names.to_pylist()]
    questions = {name.partition("[")[0].strip() for name in names.to_pylist()}
    after_total = np.logical_or.accumulate(matches(names, any_of(tool.total_times)))
    named_after = np.array([one is not None and one["question"] in questions for one in timings])
    return np.asarray(named_after | (after_total & [one is not None for one in timings]))
