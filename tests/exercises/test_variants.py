"""Exercise 14: every variant can be judged, and one student's answers do not serve another."""

import math
import re

import numpy as np
import pytest
from scipy import integrate

from doe_np.exercises.checks import variant_menu
from doe_np.exercises.checks.variant_menu import variant_for


def test_an_id_always_gives_one_variant_however_it_is_typed():
    assert str(variant_for(" S123 ")) == str(variant_for("s123"))
    assert str(variant_for(123)) == str(variant_for("123"))
    # A change to this would hand every student a new task in the middle of term.
    assert variant_for("example").overlap.words == "4 sqrt(integral of f(x) g(x)^3 dx)"
    tasks = {str(variant_for(f"s{n}")).partition("\n")[2] for n in range(500)}
    assert len(tasks) == 500


def test_the_published_answers_earn_nothing_under_another_id(verdicts):
    found = verdicts(14, ('"example"', '"s2"'))
    assert {name for name, verdict in found.items() if verdict.status == "passed"} == {"student_id"}


def as_python(words):
    """A task as the student reads it, made into something that can be worked out."""
    words = re.sub(r"(?<=[\d)]) (?=[(a-z])(?!dx)", " * ", words).replace("^", "**")
    words = re.sub(r"E\[(.*)\]", r"area(lambda x: f(x) * (\1))", words)
    return re.sub(r"integral of (.*?) dx", r"area(lambda x: \1)", words)


def worked_out(words, **names):
    def density(mu, var):
        return lambda x: math.exp(-((x - mu) ** 2) / (2 * var)) / math.sqrt(2 * math.pi * var)

    names |= {"log": math.log, "exp": math.exp, "sqrt": math.sqrt}
    if "mu_f" in names:
        names |= {who: density(names[f"mu_{who}"], names[f"var_{who}"]) for who in "fg"}
        names["area"] = lambda h: integrate.quad(h, -30, 30, points=[-2, 0, 2], epsabs=0)[0]
    return eval(as_python(words), names)


@pytest.mark.parametrize("gaussians", [(0.3, 0.61, -1.2, 1.64), (-1.5, 1.64, 1.4, 0.61)])
@pytest.mark.parametrize(("a", "b", "p", "q"), [(2, 7, 3, 2), (7, 2, 1, 3), (3, 3, 2, 1)])
def test_each_task_is_judged_as_its_words_say(gaussians, a, b, p, q):
    mu_f, var_f, mu_g, var_g = gaussians
    blocks = np.array([[mu_f], [np.log(var_f)], [mu_g], [np.log(var_g)]])
    for piece in variant_menu._averages(a, b) + variant_menu._overlaps(a, p, q):
        expected = worked_out(piece.words, mu_f=mu_f, var_f=var_f, mu_g=mu_g, var_g=var_g)
        assert piece.value(*blocks)[0] == pytest.approx(expected, rel=1e-8), piece.words
    others = variant_menu._variances(a) + variant_menu._true_costs(a) + variant_menu._false_costs(b)
    for piece in others:
        x = 3 * var_f
        assert piece.value(x) == pytest.approx(worked_out(piece.words, s=x, D=x)), piece.words
