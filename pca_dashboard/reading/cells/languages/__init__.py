"""The words by which the reader understands a file, from a TOML file for each language.

english.toml says how words are written and what each key means. Here a key is given with the names of its
tables, as in "rows.total".
"""

import tomllib
from importlib.resources import files
from typing import Any


def _flattened(table: dict[str, Any], prefix: str = "") -> dict[str, str]:
    """Return the texts of a table and of the tables within it, by their dotted keys."""
    texts = {}
    for name, value in table.items():
        if isinstance(value, dict):
            texts.update(_flattened(value, f"{prefix}{name}."))
        else:
            texts[prefix + name] = value
    return texts


def _parse(toml: str) -> dict[str, list[str]]:
    """Return the words of one language by their keys, with its endings written out."""
    tables = tomllib.loads(toml)
    endings = tables.pop("endings", {})
    texts = _flattened(tables)
    for name, ending in reversed(endings.items()):  # the last first, since it may name an earlier one
        texts = {key: text.replace(f"{{{name}}}", ending) for key, text in texts.items()}
    return {key: text.split() for key, text in texts.items()}


# Sorted, so that a pattern has its alternatives in the same order on every machine.
LANGUAGES = {
    file.name.removesuffix(".toml"): _parse(file.read_text("utf-8"))
    for file in sorted(files(__name__).iterdir(), key=lambda file: file.name)
    if file.name.endswith(".toml")
}


def words_by_language(key: str) -> dict[str, list[str]]:
    """Return a key's words in each language that has any. A key that english.toml lacks is a KeyError."""
    if key not in LANGUAGES["english"]:
        raise KeyError(key)
    return {name: language[key] for name, language in LANGUAGES.items() if language.get(key)}


def words(key: str) -> list[str]:
    """Return a key's words in all the languages, each of them once."""
    return list(dict.fromkeys(word for own in words_by_language(key).values() for word in own))


def keys_under(table: str) -> list[str]:
    """Return the keys of a table, in the order that they have in english.toml."""
    return [key for key in LANGUAGES["english"] if key.startswith(f"{table}.")]


def any_of(words: str) -> str:
    """Return a pattern for any of the blank-separated words. In a word, _ stands for an optional blank."""
    return "(?:" + "|".join(word.replace("_", " ?") for word in words.split()) + ")"


def any_word(key: str, also: str = "") -> str:
    """Return a pattern for any of a key's words, or of the blank-separated signs in `also`."""
    return any_of(" ".join([*words(key), also]))
