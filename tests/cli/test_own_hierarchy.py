"""From a file to answers, as a user would type it."""

import shutil
from pathlib import Path

import drawn
import pytest
from click.testing import CliRunner

import doe_np as doe
from doe_np.cli import main
from doe_np.learning.loop import Ordering

SHOP = "Shop > Shoes > Other\nShop > Hats > Other\nShop > Hats > $5 & $10\nShop > Hats > =1+1\n"


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("shop.txt").write_text(SHOP, encoding="utf-8")
    return lambda line: CliRunner().invoke(main, line, catch_exceptions=False)


@pytest.fixture
def trained(run):
    result = run("train shop.txt -o shop.npz --epochs 400")
    assert "(paths;" in result.stderr and "F1 1.000" in result.stdout
    assert sorted(path.name for path in Path().iterdir()) == ["shop.npz", "shop.txt"]
    return run


def test_inspect_says_how_it_read_and_its_edges_read_back(run):
    shown = " ".join(run("inspect shop.txt").stdout.split())
    for part in ("Layout: paths", "Concepts: 7", "Edges: 6", "Roots: 1 Shop", "share a label"):
        assert part in shown
    edges = run("inspect shop.txt --edges").stdout
    assert edges.splitlines() == sorted(edges.splitlines()) and "Hats\tShop\n" in edges
    Path("edges.tsv").write_text(edges, encoding="utf-8")
    assert run("inspect edges.tsv --edges").stdout == edges


def test_each_question(trained):
    def first_cells(line):
        return [row.split("\t")[0] for row in trained(line).stdout.splitlines()]

    assert trained("is-a shop.npz 'Shop > Hats > Other' Hats").stdout.startswith("yes")
    assert float(trained("entailment shop.npz Shop Hats").stdout) < 0.5
    assert "mahalanobis" in trained("explain shop.npz Shoes Hats").stdout
    assert set(first_cells("ancestors shop.npz =1+1")) == {"Hats", "Shop"}
    assert first_cells("descendants shop.npz Shoes") == ["Shop > Shoes > Other"]
    assert first_cells("ancestors shop.npz Shop") == []
    assert len(first_cells("nearest shop.npz Hats --top 2")) == 2
    assert first_cells("common-ancestors shop.npz =1+1 Shoes") == ["Shop"]
    assert first_cells("breadth shop.npz =1+1 Shop") == ["Shop", "=1+1"]
    assert "several parents" in trained("suggest shop.npz --top 2").stderr
    Path("pairs.tsv").write_text("=1+1\tHats\t1\n", encoding="utf-8")
    assert trained("score shop.npz pairs.tsv").stdout.splitlines()[1].startswith("'=1+1,Hats,yes,")
    assert "F1 1.000" in trained("evaluate shop.npz pairs.tsv").stdout
    assert trained("export shop.npz -o shop.csv").exit_code == 0
    shared = trained("is-a shop.npz Other Hats")
    assert shared.exit_code == 2 and "Shop > Shoes > Other" in shared.stderr


def test_each_kind_of_picture(trained, monkeypatch):
    figures = drawn.watch_saving(monkeypatch)
    for kind in ("overview", "ellipses", "depth", "matrix"):
        assert trained(f"plot shop.npz -o {kind}.png --kind {kind} --subtree Hats").exit_code == 0
    assert trained("plot shop.npz -o training.png --kind training").exit_code == 0
    overview, ellipses, depth, matrix, training = figures
    model, hats = doe.load("shop.npz"), ["Hats", "Shop > Hats > Other", "$5 & $10", "=1+1"]
    drawn.assert_overview(overview, model, hats)
    drawn.assert_ellipses(*ellipses.axes, model, hats)
    drawn.assert_depths(*depth.axes, model, hats)
    drawn.assert_matrix(*matrix.axes, model, hats)
    drawn.assert_losses(*training.axes, model)


def test_a_plain_word_says_which_senses_it_used(run):
    run("train wordnet:feline -o cats.npz --epochs 500")
    first, *rest = run("is-a cats.npz lion cat").stdout.splitlines()
    assert first.startswith("yes") and "cat is cat.n.01 or big_cat.n.01" in rest
    assert rest[-1].endswith("lion.n.01 and big_cat.n.01")
    assert "Following the graph" in run("evaluate cats.npz --epochs 20").stdout


def test_ctrl_c_then_resume_then_add_to_the_model(run, monkeypatch):
    run("train shop.txt -o whole.npz --epochs 50")
    steps, real = iter(range(20)), Ordering.learn

    def interrupted(*arguments):
        if next(steps, None) is None:
            raise KeyboardInterrupt
        return real(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(Ordering, "learn", interrupted)
        stopped = run("train shop.txt -o shop.npz --epochs 50")
    assert stopped.exit_code == 130 and "the same command again" in stopped.stderr
    assert "delete the checkpoint" in run("train shop.txt -o shop.npz --epochs 60").stderr
    assert "Going on from epoch" in run("train shop.txt -o shop.npz --epochs 50").stderr
    assert (doe.load("shop.npz").means == doe.load("whole.npz").means).all()
    Path("more.tsv").write_text("Boots\tShoes\n", encoding="utf-8")
    run("train more.tsv -o shop.npz --init-from shop.npz --epochs 300")
    assert run("is-a shop.npz Boots Shop").stdout.startswith("yes")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("train shop.txt -o m.npz --replace", "only with init_from"),
        ("train . -o m.npz", "it is a folder"),
        ("train shop.txt -o shop.txt", "the source itself"),
        ("train shop.txt -o m.npz --resume", "nothing to resume"),
        ("train shop.txt -o m.npz --learning-rate 1e4 --epochs 50", "learning_rate below"),
        ("train shop.txt -o m.npz --dim 10000000000", "GB"),
        ("train wordnet -o m.npz --columns a,b", "is for files"),
        ("inspect wordnet-verbs --wordnet .", "not a WordNet database"),
        ("evaluate shop.txt --dim 0", "dim must be"),
        ("is-a shop.txt a b", "train on it first"),
    ],
)
def test_bad_input_exits_with_2_and_leaves_no_file(run, line, cause):
    result = run(line)
    assert result.exit_code == 2 and cause in result.stderr
    assert Path("shop.txt").read_text(encoding="utf-8") == SHOP and not list(Path().glob("m.npz*"))


def test_an_install_that_cannot_be_written_to_runs_with_no_home(python, tmp_path):
    # Permissions would not stop root, so a file stands wherever a cache folder would go.
    copy = shutil.copytree(
        Path(doe.__file__).parent, tmp_path / "doe_np", ignore=shutil.ignore_patterns("__pycache__")
    )
    for folder in {path.parent for path in copy.rglob("*.py")}:
        (folder / "__pycache__").touch()
    (tmp_path / "pets.tsv").write_text("dog\tanimal\n")
    nowhere = dict.fromkeys(("HOME", "XDG_CACHE_HOME"), str(tmp_path / "pets.tsv" / "home"))
    assert "F1 1.000" in python(
        "-m", "doe_np", "train", "pets.tsv", "-o", "m.npz", "--epochs", 99, **nowhere
    )
    assert not list(tmp_path.rglob("*.nbi"))
