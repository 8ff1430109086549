"""The words that tell features from samples, and so which way round a table is.

The patterns are for names as `vocabulary.plain_name` gives them.
"""

from pca_dashboard.reading.cells.vocabulary import any_of


def _containing(words: str, without_blanks: str) -> str:
    """Return a pattern for names with one of the words. Those `without_blanks` may be part of a word."""
    return rf"(?:.*[^a-zà-ÿ])?{any_of(words)}(?:[^a-zà-ÿ].*)?|.*{any_of(without_blanks)}.*"


# fmt: off
# Headings of a column that lists what was measured, such as "Gene symbol", "#OTU ID" or "Analyte".
FEATURE = _containing(
    " ".join([
        # English
        "genes? geneid ensgene ensembl entrez transcripts? probe_set id_ref mi_rnas? cp_g snps? proteins?",
        "uniprot peptides? metabolites? lipids? compounds? analytes? features? peaks? otus? asvs?",
        "tax(?:on|a) taxonomy lineage clade markers? variables? parameters? indicators? m_z retention_time",
        "adduct",
        # German
        "gen merkmale? messgröße verbindung substanz analyt indikator retentionszeit",
        # French
        "gènes? protéines? métabolites? composés? paramètres? indicateurs?",
        # Spanish
        "proteínas? metabolitos? compuestos? analitos? parámetros? indicador(?:es)?",
    ]),
    " ".join([
        # Korean
        "유전자 단백질 대사체 대사물질 화합물 성분 항목 변수 지표 분류군",
        # Japanese
        "遺伝子 タンパク質 代謝物 化合物 成分 項目 変数 指標 分類群",
    ]),
)
# The names that features get, such as "ENSG00000141510", "OTU_12", "1007_s_at" or "k__Bacteria".
FEATURE_ID = any_of(r"""
    (?:ens[a-z]*[gtp]|fbgn|wbgene|at\dg|loc|[nx][mpr]|ilmn|cg|rs|hmdb|k)_\d{5,}(?:\s\d+)? \d+\s(?:\w\s)?at
    (?:gene?|transcript|probe_set|protein|prot|peptide|metabolite|compound|feature|peak|marker|z?otu|asv|taxon)_\d+
    (?:\w{3}\s)?(?:mi_r|let)\s\d.* [opq]\d[a-z\d]{3}\d(?:;.*)? m\d+t\d+ [dk]\s(?:bacteria|archaea|fungi).*
    [acgt]{20,}
""")
# The chemical elements and oxides that laboratories commonly report, perhaps with a unit of measurement.
ELEMENT = any_of(r"""
    li be b na mg al si p s cl k ca sc ti v cr mn fe co ni cu zn ga as se br rb sr y zr nb mo ag cd sn sb cs
    ba la ce nd hg pb th u (?:si|ti|al2|fe2?|mn|mg|ca|na2|k2|p2)_o\d?
""") + r"(?: ?[(\[].*)?"
# Headings of numbers that describe a feature, such as "Average Rt(min)", "Gene length" or "Score".
DESCRIPTOR = _containing(
    " ".join([
        # English
        "id index m_z mz mass mw weight rt ri retention charge length start end position score coverage",
        "peptides mean average sd stdev cv rsd [pq]_val(?:ue)? padj fdr fold_change log2?_fc lod loq",
        # German
        "nr masse länge ladung retentionszeit mittelwert",
        # French
        "longueur rétention moyenne",
        # Spanish
        "masa longitud retención carga promedio",
    ]),
    " ".join([
        # Korean
        "질량 분자량 길이 머무름 점수 평균",
        # Japanese
        "質量 分子量 長さ 保持時間 スコア 平均",
    ]),
)
# Words in the names of samples, such as "ctrl_2", "Patient 7" or "Blank".
SAMPLE = _containing(
    " ".join([
        # English
        "samples? specimen patient subject donor mouse rep replicate control ctrl? mock (?:wt|ko)_[0-9]+",
        "(?:un)?treated blank qc pool(?:ed)? standard",
        # German
        "probe kontrolle blindwert",
        # French
        "échantillon ech témoin",
        # Spanish
        "muestra paciente testigo blanco",
    ]),
    " ".join([
        # Korean
        "시료 샘플 검체 환자 대조 처리군",
        # Japanese
        "試料 サンプル 検体 患者 対照 処理区 ブランク",
    ]),
)
# The name of an instrument's or a sequencer's file, or a sample's number in a public archive.
SAMPLE_FILE = any_of(r"""
    .*\s(?:bam|sam|fastq|fq|cel|idat|mz_x?ml|cdf|wiff|spc|spa|dpt|jdx|txt|csv)(?:\s.*)?
    .*\d\s(?:raw|d)(?:\s.*)? (?:gsm|[sed]r[rsx]|sam[ned]a?)\d{4,}.* (?:tcga|gtex)\s.*
""")
# Headings of a column that lists samples, such as "Patient ID" or "Country".
SAMPLE_HEADING = _containing(
    " ".join([
        # English
        "sample specimen patient subject participant respondent student customer site station plot country",
        "state city company",
        # German
        "proband teilnehmer standort land stadt",
        # French
        "échantillon individu pays ville",
        # Spanish
        "muestra paciente país ciudad",
    ]),
    " ".join([
        # Korean
        "시료 샘플 환자 학생 학번 국가 지역 지점",
        # Japanese
        "試料 サンプル 患者 生徒 都道府県 地域 地点",
    ]),
)
# Words for a time, a stage or a depth, as in the heading "Time (s)" or the names "week1", "week2" and "Jan".
TIME = _containing(
    " ".join([
        # English
        "t time min hours? days? weeks? months? quarter years? age visit wave trial cycle pre post",
        "jan feb mar apr may jun jul aug sept? oct nov dec (?:jan|febr)uary march april june",
        "july august (?:septem|octo|novem|decem)ber depth",
        # German
        "zeit tag woche monat jahr tiefe",
        # French
        "temps jour semaine mois année profondeur",
        # Spanish
        "tiempo día semana mes año profundidad",
    ]),
    " ".join([
        # Korean
        r"시간 \d(?:년|월|주|일|분기|차|대|세) 깊이",
        # Japanese
        r"時間 \d(?:年|月|週|日|回|代|歳) 深さ",
    ]),
)
# The stems of numbered variables, such as "x1", "Q12" or "item_3".
VARIABLE_STEM = any_of(" ".join([
    # English
    "[fqvxy] var variable item question test exam score pc dim band ch channel sensor",
    # German
    "frage aufgabe",
    # French
    "note",
    # Spanish
    "pregunta ítem",
    # Korean
    "문항? 변수",
    # Japanese
    "設?問 変数",
]))
# fmt: on
