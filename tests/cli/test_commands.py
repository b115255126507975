import json

import drawn
import pytest
from click.testing import CliRunner

import doe_np as doe
from doe_np.api import training
from doe_np.cli import main
from doe_np.experiments.catalogue import EXPERIMENTS


@pytest.fixture
def run(tmp_path, monkeypatch, pet_model):
    monkeypatch.chdir(tmp_path)
    pet_model.save("pets.npz")
    (tmp_path / "cut.npz").write_bytes((tmp_path / "pets.npz").read_bytes()[:300])
    return lambda line: CliRunner().invoke(main, line, catch_exceptions=False)


def test_train_ask_and_plot(run, tmp_path, monkeypatch):
    figures = drawn.watch_saving(monkeypatch)
    trained = run(
        "train wordnet:feline.n.01 -o cats.npz --dim 5 --epochs 1500 --seed 1 --threads 1"
    )
    assert trained.stdout.startswith("Saved") and "1500/1500" in trained.stderr
    assert doe.load("cats.npz").means.shape[1] == 5
    assert run("is-a cats.npz lion.n.01 feline.n.01").stdout.split()[0] == "yes"
    assert run("is-a cats.npz feline.n.01 lion.n.01").stdout.split()[0] == "no"
    assert run("plot cats.npz -o cats.pdf").exit_code == 0
    assert (tmp_path / "cats.pdf").read_bytes().startswith(b"%PDF")
    cats, labels = doe.load("cats.npz"), drawn.tick_labels(figures[0].axes[2].yaxis)
    names = [name for name in cats.names if drawn.label_of(name) in labels]
    assert len(names) == 6 and "feline.n.01" in names
    drawn.assert_overview(figures[0], cats, names)


def test_reproduce_lists_and_gives_json_and_a_picture(run, tmp_path, monkeypatch):
    figures = drawn.watch_saving(monkeypatch)
    assert all(f"| {name} " in run("reproduce list").stdout for name in EXPERIMENTS)
    rows = json.loads(run("reproduce figure2 --json").stdout)["rows"]
    assert [row["f inside g"] for row in rows] == [True, False, False]
    assert (tmp_path / "figure2.png").read_bytes().startswith(b"\x89PNG")
    levels = [text.get_text().partition(":")[0] for text in figures[0].axes[1].texts]
    assert levels == [f"eta = {row['eta']}" for row in rows]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("is-a pets.npz dgo animal", "unknown concept 'dgo'"),
        ("is-a cut.npz dog animal", "cut.npz is damaged"),
        ("is-a none.npz dog animal", "cannot read none.npz"),
        ("train words -o m.npz", "unknown source 'words'"),
        ("train wordnet:dog -o m.npz", "use one of these:\n  dog.n.01"),
        ("train wordnet -o no/m.npz", "the folder no does not exist"),
        ("train wordnet:cat.n.01 -o m.npz --dim 0", "dim must be"),
        ("train wordnet:cat.n.01 -o m.npz --preset best", "unknown preset 'best'"),
        ("plot pets.npz -o pets.doc", "picture format"),
        ("plot pets.npz -o pets.npz", "the model itself"),
        ("plot pets.npz dog unicorn -o p.png", "unknown concept 'unicorn'"),
        ("reproduce table9", "unknown experiment 'table9'"),
        ("reproduce table1 --seeds 0", "--seeds"),
        ("reproduce table1 -o t.png", "makes no picture"),
        ("reproduce figure5 -o no/f.png", "the folder no does not exist"),
    ],
)
def test_bad_input_exits_with_2_and_names_the_cause(run, line, cause):
    result = run(line)
    assert (result.exit_code, result.stdout) == (2, "") and cause in result.stderr


def test_ctrl_c_keeps_the_earlier_model(run, monkeypatch):
    def interrupted(*args, **kwargs):
        raise KeyboardInterrupt

    monkeypatch.setattr(training, "train", interrupted)
    assert run("train wordnet:cat.n.01 -o pets.npz").exit_code == 130
    assert "dog" in doe.load("pets.npz").names


def test_python_m_is_the_same_command(python):
    assert python("-m", "doe_np", "--help").startswith("Usage: doe-np")
