"""Text that is given as lists of tokens."""

import numpy as np
import pandas as pd
import pytest

import doe_np as doe
from doe_np.text import token_lists
from doe_np.text.api import choose_settings, open_corpus
from doe_np.text.words import BREAK, GAP

SENTENCES = [["The", "owl", ",", "the", "cat"], [], ["a", "cat", "sat"], ["the", "owl", "sat"]]


def read(source, **options):
    with open_corpus(source, choose_settings({"min_count": 1}), progress=False, **options) as text:
        return text.words, np.concatenate(list(text.chunks(100))).tolist()


class Stream:
    def __init__(self, sentences):
        self.sentences = sentences

    def __iter__(self):
        yield from self.sentences


def test_tokens_give_the_corpus_that_a_file_of_them_does(tmp_path, monkeypatch):
    monkeypatch.setattr(token_lists, "TOKENS_AT_ONCE", 4)
    (path := tmp_path / "text").write_text("\n".join(map(" ".join, SENTENCES)))
    arrays = pd.Series(map(np.array, SENTENCES))
    for source in (SENTENCES, iter(SENTENCES), Stream(SENTENCES), arrays, Stream(iter([path]))):
        assert read(source) == read(path)


def test_a_token_is_never_split():
    words = ["don't", "new york", "e-mail"]
    assert read([["Don't", "New\nYork", "...", "e-mail"]]) == (words, [0, 1, GAP, 2, BREAK])


def test_a_model_of_tokens_knows_them_as_they_were_spelt():
    with pytest.warns(doe.InputWarning, match="expect noise"):
        model = doe.text.train(
            [["Don't", "e-mail", "New York"]] * 20, epochs=1, threads=1, progress=False
        )
    assert model.index(["Don't", "E-mail", "New York"]).tolist() == [0, 1, 2]
    assert "owl" not in model and model.counts.tolist() == [20] * 3


@pytest.mark.parametrize(
    ("source", "options", "cause"),
    [
        ([["a", "b"], "a b"], {}, "sentence 2 is not a list of tokens"),
        ([["a", "b"], ["a", 7]], {}, "sentence 2 has 7"),
        ([[], ["."]], {}, "no words in the lists of tokens"),
        (["the owl sat"], {}, "pass lists of its tokens"),
        (Stream(iter(SENTENCES)), {}, "empty the second time"),
        (SENTENCES, {"encoding": "cp1252"}, "encoding is for files"),
    ],
)
def test_bad_tokens_are_named(source, options, cause):
    with pytest.raises(doe.InputError, match=cause):
        read(source, **options)
