import csv

import numpy as np
import pytest

import doe_np as doe

pytestmark = pytest.mark.filterwarnings("ignore::doe_np.InputWarning")
AWKWARD = [
    "null",
    "007",
    "1e3",
    "a,b",
    "C#",
    "$5 & $10",
    "$5_&_$10",
    "_x",
    "=1+1",
    "'x",
    "caf\xe9",
    "a\nb",
]


@pytest.fixture(scope="module")
def awkward():
    return doe.train(
        doe.Hierarchy.from_edges((n, "top") for n in AWKWARD), dim=3, epochs=5, progress=False
    )


def test_csv_has_every_digit_and_no_formula(awkward, tmp_path):
    awkward.export(tmp_path / "model.csv")
    with (tmp_path / "model.csv").open(encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    assert header[:2] == ["name", "mean_1"] and not any(row[0].startswith("=") for row in rows)
    assert tuple(row[0].removeprefix("'") for row in rows) == awkward.names
    numbers = np.array([row[1:] for row in rows], np.float32)
    np.testing.assert_array_equal(numbers, np.hstack([awkward.means, awkward.log_variances]))


def test_word2vec_text_has_one_distinct_word_on_each_line(awkward, tmp_path):
    with pytest.warns(doe.InputWarning, match="2 names are respelt"):
        awkward.export(tmp_path / "model.txt")
    first, *rows = (
        line.split() for line in (tmp_path / "model.txt").read_text("utf-8").splitlines()
    )
    assert first == ["13", "3"] and len({row[0] for row in rows}) == 13
    assert {"=1+1", "007", "$5_&_$10", "$5_&_$10_"} < {row[0] for row in rows}
    np.testing.assert_array_equal(np.array([row[1:] for row in rows], np.float32), awkward.means)
    with pytest.raises(doe.InputError, match="another tool's vectors"):
        doe.load(tmp_path / "model.txt")
