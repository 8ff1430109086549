import ast
import json
from pathlib import Path

import numpy as np
import pytest

from pca_dashboard.notices import Fix, check, note, question, texts

ROOT = Path(__file__).parents[2]
PACKAGES = ("pca_dashboard", "pca_server", "layouts", "callbacks")
MAKERS = {"note", "check", "question"}


def test_each_maker_gives_its_category_and_fills_the_wording():
    made = [maker("gaps", "{count:,} cells are empty.", count=1200) for maker in (note, check, question)]
    assert [one.category for one in made] == ["note", "check", "question"]
    assert all(one.kind == "gaps" and one.values == {"count": 1200} for one in made)
    assert texts(made) == ["1,200 cells are empty."] * 3


def test_braces_in_a_users_text_stay_as_they_are():
    assert note("named", "Left out {name}.", name="{x} {0} {").text == "Left out {x} {0} {."


def test_a_count_from_numpy_can_be_stored_as_json():
    assert json.dumps(note("gaps", "{count} cells.", count=np.int64(3)).values) == '{"count": 3}'


def test_a_value_may_be_called_kind_or_wording():
    found = note("named", "{kind} and {wording}.", kind="a", wording="b")
    assert (found.kind, found.text) == ("named", "a and b.")


def test_a_button_is_added_to_a_copy():
    plain = check("skew", "It is skewed.")
    both = plain.with_fix("Mend", Fix(rows=[3])).with_reading("Read again", transpose=True)
    assert (both.label, both.fix, both.reading) == ("Read again", Fix(rows=[3]), {"transpose": True})
    assert (plain.label, plain.fix, plain.reading) == ("", None, {})


def test_a_notice_about_a_component_can_take_another_name_for_it():
    first = check("dominant", "{component} is {name}.", name="mass").about(1, "PC2")
    assert first.component == 1
    assert (first.text, first.about(1, "Size").text) == ("PC2 is mass.", "Size is mass.")


def f_strings_in_wordings(source):
    """Return the lines of f-strings that are passed as a wording, directly or through a local name."""
    lines = set()
    tree = ast.parse(source)
    for scope in [tree, *(node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef))]:
        nodes = list(ast.walk(scope))
        wordings = [
            node.args[1]
            for node in nodes
            if isinstance(node, ast.Call)
            and ast.unparse(node.func).split(".")[-1] in MAKERS
            and len(node.args) > 1
        ]
        names = {one.id for one in wordings if isinstance(one, ast.Name)}
        for node in tree.body if scope is tree else nodes:
            if isinstance(node, ast.Assign | ast.AugAssign):
                target = node.targets[0] if isinstance(node, ast.Assign) else node.target
                if ast.unparse(target) in names:
                    wordings.append(node.value)
        lines |= {
            part.lineno for one in wordings for part in ast.walk(one) if isinstance(part, ast.JoinedStr)
        }
    return sorted(lines)


@pytest.mark.parametrize(
    ("source", "lines"),
    [
        ('note("a", "Left {name}.", name=f"{x}")', []),
        ('notices.check("a", f"Left {name}.")', [1]),
        ('question("a", plural(n, "One.", f"{n} rows."))', [1]),
        ('def make():\n    wording = "One."\n    wording += f" {n}."\n    note("a", wording)', [3]),
    ],
)
def test_the_search_finds_f_strings_in_wordings_alone(source, lines):
    assert f_strings_in_wordings(source) == lines


def test_no_wording_is_an_f_string():
    paths = [path for package in PACKAGES for path in (ROOT / package).rglob("*.py")]
    assert paths
    assert not [f"{path}:{line}" for path in paths for line in f_strings_in_wordings(path.read_text("utf-8"))]
