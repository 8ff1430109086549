"""The files of words, and the patterns that are built from them."""

import re
import runpy
from pathlib import Path

import pyarrow as pa
import pytest

from pca_dashboard.reading.arrays import matches
from pca_dashboard.reading.cells import languages
from pca_dashboard.reading.cells.answer_words import ranks_of

KEYS = set(languages.LANGUAGES["english"])
PLAIN_TEXT = ("marks.", "sizes.")
ONLY_FOR_PYTHON = ("amounts.", "ratings.", "order.")
ONLY_FOR_ARROW = ("rows.summary_word",)

each_language = pytest.mark.parametrize("language", languages.LANGUAGES)


def test_the_keys_of_the_english_file_are_those_that_the_code_uses(monkeypatch):
    used = set()
    look_up = languages.words_by_language

    def noting(key):
        used.add(key)
        return look_up(key)

    monkeypatch.setattr(languages, "words_by_language", noting)
    cells = Path(languages.__file__).parent.parent
    for module in [cells / "vocabulary.py", *cells.glob("*_words.py")]:
        runpy.run_path(str(module))
    assert used == KEYS


@each_language
def test_a_language_has_no_key_that_english_lacks(language):
    assert set(languages.LANGUAGES[language]) <= KEYS


def test_every_key_has_a_word_in_some_language():
    # A pattern without words would match the empty text, and so a part of every name.
    assert [key for key in KEYS if not languages.words(key)] == []


@each_language
def test_every_word_compiles_in_the_engines_that_use_it(language):
    for key, words in languages.LANGUAGES[language].items():
        if key.startswith(PLAIN_TEXT):
            continue
        for word in words:
            assert not re.search(r"\{[a-z]", word), f"{key}: {word} names an ending that the file lacks"
            pattern = languages.any_of(word)
            if not key.startswith(ONLY_FOR_ARROW):
                assert re.compile(pattern).groups == 0, f"{key}: {word} needs (?:…) for its group"
            if not key.startswith(ONLY_FOR_PYTHON):
                matches(pa.array(["text"]), pattern)


@each_language
def test_every_word_is_in_lower_case(language):
    for words in languages.LANGUAGES[language].values():
        letters = re.sub(r"\\pL|\\[A-Z]", "", " ".join(words))
        assert letters == letters.lower()


@pytest.mark.parametrize(
    "answer",
    ["Extremely satisfied", "Extrem zufrieden", "Extrêmement satisfait", "Extremadamente satisfecho"],
)
def test_a_word_of_degree_is_not_cut_short_by_that_of_another_language(answer):
    assert ranks_of(answer)["satisfaction"] > ranks_of("Very satisfied")["satisfaction"]
