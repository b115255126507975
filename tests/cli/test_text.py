import drawn
import pytest
from click.testing import CliRunner

import doe_np as doe
from doe_np.cli import main


@pytest.fixture
def run(word_model, toy_text, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    word_model.save("words.npz")
    (tmp_path / "toy.txt").write_bytes(toy_text.read_bytes())
    return lambda line: CliRunner().invoke(main, line, catch_exceptions=False)


def test_train_is_the_python_form(run, word_model):
    done = run("text train toy.txt -o new.npz --phrases --threads 1")
    assert done.stdout == "Saved 102 words and 16 phrases in 50 dimensions to new.npz\n"
    assert (doe.load("new.npz").means == word_model.means).all()


def test_train_reads_a_hierarchy_with_an_encoding_of_its_own(run, tmp_path):
    (tmp_path / "tree.csv").write_text("child,parent\nowl,bird\nbird,animal\n", encoding="cp037")
    line = "text train toy.txt -o new.npz --epochs 1 --hierarchy tree.csv --order-gamma 2"
    assert "--hierarchy-encoding" in run(line).stderr
    assert "3 true pairs among 3 words" in run(f"{line} --hierarchy-encoding cp037").stderr
    assert doe.load("new.npz").settings.order_gamma == 2


def test_questions(run, word_model, tmp_path):
    assert run("text entails words.npz Animal owl").stdout.startswith("owl entails animal (KL ")
    assert run("text entails words.npz owl owl").stdout.startswith("neither")
    lines = run("text neighbours words.npz owl --top 4").stdout.splitlines()
    assert {line.split("\t")[0] for line in lines} == {"night", "hoots", "barn", "mice"}
    printed = run("text similarity words.npz owl duck --by distributions").stdout
    expected = doe.text.similarity(word_model, "owl", "duck", "distributions")
    assert float(printed) == pytest.approx(expected, rel=1e-3)
    (tmp_path / "tree.txt").write_text("child,parent\nduck,bird\ntaxi,car\ncat,pet\njeep,car\n")
    assert run("text place words.npz owl --under tree.txt").stdout.startswith("bird\t")


def test_pictures(run, word_model, tmp_path, monkeypatch):
    figures = drawn.watch_saving(monkeypatch)
    assert len(run("text phrases words.npz --top 3 -o phrases.png").stdout.splitlines()) == 3
    assert (tmp_path / "phrases.png").read_bytes().startswith(b"\x89PNG")
    for words in ("owl bird --kind overview", "owl bird --kind matrix", "--kind training"):
        assert run(f"plot words.npz {words} -o a.png").exit_code == 0
    phrases, ellipses, matrix, training = (figure.axes[0] for figure in figures)
    drawn.assert_phrases(phrases, doe.text.key_phrases(word_model), best=3)
    drawn.assert_ellipses(ellipses, word_model, ["owl", "bird"])
    drawn.assert_matrix(matrix, word_model, ["owl", "bird"])
    drawn.assert_losses(training, word_model)


@pytest.mark.parametrize(
    "line", ["nearest words.npz owl", "breadth words.npz owl", "export words.npz -o words.txt"]
)
def test_the_other_commands_take_a_model_of_text(line, run):
    assert run(line).exit_code == 0


def test_text_alone_ranks_and_asks_for_a_threshold(run):
    assert doe.load("words.npz").threshold is None
    refused = run("is-a words.npz owl bird")
    assert refused.exit_code == 2 and "--threshold" in refused.stderr
    assert run("ancestors words.npz owl --top 3").stdout.count("\n") == 3
    assert run("is-a words.npz owl bird --threshold 1e9").stdout.startswith("yes")
    assert run("is-a words.npz owl bird --threshold 0").stdout.startswith("no")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("text train toy.txt -o toy.txt", "is the text itself"),
        ("text train . -o new.npz", "would be read next time"),
        ("text train toy.txt -o nowhere/new.npz", "does not exist"),
        ("text train toy.txt -o new.npz --min-count 999999", "--min-count"),
        ("text train words.npz -o new.npz", "zip archive"),
        ("text train toy.txt -o new.npz --subtree bird", "--subtree goes with --hierarchy"),
        ("text train toy.txt -o words.npz --hierarchy words.npz", "is the hierarchy itself"),
        ("text phrases words.npz -o phrases.docx", "picture format"),
        ("suggest words.npz", "needs a hierarchy"),
        ("reproduce table1 --corpus toy.txt", "reads no text"),
        ("reproduce phrases --corpus toy.txt --cluster here", "leave out --cluster"),
    ],
)
def test_bad_input_exits_with_2(line, message, run):
    done = run(line)
    assert (done.exit_code, done.stdout) == (2, "")
    assert message in done.stderr
