import drawn
import matplotlib
from click.testing import CliRunner

from doe_np.cli import classroom, main


def test_without_a_display_play_saves_a_picture_and_says_so(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    matplotlib.use("agg")
    figures = drawn.watch_saving(monkeypatch)
    result = CliRunner().invoke(main, "play")
    assert "No window can open" in result.stderr and result.stdout == "Saved playground.png\n"
    assert (tmp_path / "playground.png").read_bytes().startswith(b"\x89PNG")
    plane = figures[0].axes[0]
    assert [tuple(ellipse.center) for ellipse in plane.patches] == [(1.9, 0.9), (-0.8, -0.4)]
    f, g = plane.patches
    assert drawn.radii(g, drawn.outline(f)).max() > 1 and "not inside" in plane.get_title("left")


def test_doctor_reports_each_step_and_goes_on_past_a_failure(python, monkeypatch):
    printed = python("-m", "doe_np", "doctor", MPLBACKEND="agg")
    assert "82,115 nouns" in printed and "threads:" in printed and printed.endswith("Ready.\n")

    def broken():
        raise OSError("no compiler")

    monkeypatch.setattr(classroom, "_compiler", broken)
    monkeypatch.setattr(classroom, "_checker", lambda: "it was run")  # the real one starts a Python
    result = CliRunner().invoke(main, "doctor")
    assert result.exit_code == 1 and "no compiler" in result.stdout
    assert "checker" in result.stdout and "it was run" in result.stdout
