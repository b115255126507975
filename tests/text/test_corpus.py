import bz2
import contextlib
import gzip
import io
import json
import lzma
import os
import re
import tracemalloc

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import doe_np as doe
from doe_np.graph.vocabulary import WORD, WORDS, folded
from doe_np.model.text_settings import TEXT_DEFAULTS
from doe_np.text import corpus, phrases, tokens
from doe_np.text.api import open_corpus
from doe_np.text.tokens import pieces_of
from doe_np.text.words import BREAK, GAP, numbered

TEXT = "The caf\N{LATIN SMALL LETTER E WITH ACUTE}, the dog.\nA well-known dog\n"
LINES = ["the caf\N{LATIN SMALL LETTER E WITH ACUTE} the dog", "a well known dog"]
SHARES_FILES = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


@pytest.fixture
def read(tmp_path):
    """The lines of a file with this content, as training sees them. A phrase has + in it."""

    def lines_of(content, encoding=None, **options):
        path = tmp_path / "text"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        with open_corpus(
            path, TEXT_DEFAULTS.but(**{"min_count": 1} | options), encoding, False
        ) as text:
            numbers = np.concatenate(list(text.chunks(7)))
        assert text.counts.tolist() == [np.sum(numbers == row) for row in range(len(text.words))]
        names = {BREAK: "\n", GAP: ""} | dict(enumerate(w.replace(" ", "+") for w in text.words))
        lines = " ".join(names[number] for number in numbers).split("\n")
        return [" ".join(line.split()) for line in lines if line.strip()]

    return lines_of


FORMS = {
    "plain": TEXT,
    "windows": TEXT.replace("\n", "\r\n"),
    "old mac": TEXT.replace("\n", "\r"),
    "accent apart": TEXT.replace("\N{LATIN SMALL LETTER E WITH ACUTE}", "e\u0301"),
    **{name: TEXT.encode(name) for name in ("utf-8-sig", "utf-16", "utf-32", "cp1252")},
    **{packer.__name__: packer.compress(TEXT.encode()) for packer in (gzip, bz2, lzma)},
    "wiki": f'<doc id="1" url="x" title="A > B">\n{TEXT}</doc>\n',
    "wiki, on one line": "".join(f'<doc id="1">{line}</doc> ' for line in TEXT.splitlines()),
    "wiki json": "\n".join(json.dumps({"id": "1", "text": line}) for line in TEXT.splitlines()),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_words(form, read):
    assert read(FORMS[form]) == LINES


@given(st.text() | st.text("ab \t\n-.+#\xe9\u0301\N{DOG FACE}", max_size=300))
def test_the_kernel_finds_what_a_regular_expression_does(text):
    words, numbers = numbered(text)
    tokens = re.findall(rf"{WORD}|[^ \t-]", text)
    expected = [t if WORDS.fullmatch(t) else BREAK if t == "\n" else GAP for t in tokens]
    assert [words[number] if number >= 0 else number for number in numbers] == expected
    assert words == list(dict.fromkeys(WORDS.findall(text)))


def test_a_word_keeps_the_signs_that_end_it(read):
    assert read("C, C++11 or C#? Na+ (C/C++), a+b page#top") == [
        "c c++ 11 or c# na+ c c++ a b page top"
    ]


def test_chinese_is_read_once_it_has_spaces(read):
    assert read("猫头鹰 是 一种 鸟类") == ["猫头鹰 是 一种 鸟类"]


def test_an_encoding_can_be_named(read):
    assert read(TEXT.encode("cp1252"), "cp1252") == LINES


def test_rare_words_are_left_out(read):
    assert read(TEXT, min_count=2) == read(TEXT, most_words=2) == ["the the dog", "dog"]


def test_a_folder_is_read_in_order_without_its_hidden_files(tmp_path):
    names = ["AA/wiki_00", "AA/wiki_01", "AB/wiki_00"]
    for name in [*names, ".git/config", "AA/.DS_Store"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("a")
    assert tokens.files_in(tmp_path) == [tmp_path / name for name in names]


@SHARES_FILES
@given(st.lists(st.lists(st.sampled_from(["a", "dog", "barked"]), min_size=1), min_size=1))
def test_pieces_split_no_word_and_lose_none(read, monkeypatch, lines):
    monkeypatch.setattr(tokens, "PIECE", 16)
    monkeypatch.setattr(tokens, "LONGEST_ARTICLE", 21)
    lines = ["two words", *map(" ".join, lines)]
    assert read("\n".join(lines)) == lines


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("", {}, "there are no words in"),
        (" ... \n", {}, "there are no words in"),
        (TEXT, {"min_count": 3}, "no word reaches the minimum count of 3; the commonest, 'the'"),
        ("dog dog", {}, "only one word"),
        ("\u043f\u0451\u0441\u0438\u043a ".encode("cp1251") * 9, {}, "may be cp1251.*--encoding"),
        (TEXT, {"encoding": "ascii"}, "not ascii text"),
        (TEXT, {"encoding": "klingon"}, "unknown encoding"),
        (bytes(range(256)), {}, "binary file"),
        (gzip.compress(TEXT.encode(), mtime=0)[:-12], {}, "damaged or cut short"),
        (b"PK\x03\x04", {}, "zip archive"),
        (b"\x89PNG\r\n\x1a\n\x00", {}, "binary file"),
        ("a\ndog.\n" * 30 + "well-known", {}, "alone on its line"),
        (b"%PDF-1.7", {}, "PDF"),
        ("猫头鹰是一种鸟类。鸭子也是一种鸟类。\n" * 20, {}, "no spaces between its words"),
        ('{"text": "a dog"}\n{"txt": 1}', {}, "on each line"),
        ('[\n {"text": "a dog"}\n]', {}, "on each line"),
        ('{"body": "a dog"}', {}, "on each line"),
        ("<mediawiki>", {}, "WikiExtractor"),
        ("new york\n" * 20, {"phrases": True}, "one phrase over and over"),
    ],
)
def test_bad_text_gets_a_clear_message(content, options, message, read):
    with pytest.raises(doe.InputError, match=message):
        read(content, **options)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ("missing.txt", "no such file"),
        ([], "no files"),
        ([7], "expected the path of a file"),
        (io.StringIO("a dog"), "expected the path of a file"),
        (None, "expected the path of a file"),
        pytest.param(os.devnull, "read twice", marks=pytest.mark.skipif("os.name == 'nt'")),
    ],
)
def test_what_is_not_a_file_is_refused(files, message):
    with pytest.raises(doe.InputError, match=message):
        doe.text.train(files)


@SHARES_FILES
@given(st.sampled_from(sorted(FORMS)), st.integers(0, 60), st.integers(0, 9), st.binary(max_size=4))
def test_damaged_files_give_only_our_own_errors(read, form, start, length, noise):
    content = FORMS[form] if isinstance(FORMS[form], bytes) else FORMS[form].encode()
    with contextlib.suppress(doe.InputError):
        assert read(content[:start] + noise + content[start + length :])


def test_counting_forgets_rare_words_but_the_counts_are_exact(read, monkeypatch):
    monkeypatch.setattr(corpus, "MOST_CANDIDATES", 20)
    monkeypatch.setattr(tokens, "PIECE", 200)
    lines = [f"dog cat once{number}" for number in range(500)]
    assert read("\n".join(lines), min_count=2) == ["dog cat"] * 500


@pytest.mark.parametrize("with_phrases", [False, True])
def test_memory_does_not_grow_with_a_corpus_on_one_line(
    with_phrases, toy_text, tmp_path, monkeypatch
):
    monkeypatch.setattr(tokens, "PIECE", 20_000)
    monkeypatch.setattr(tokens, "LONGEST_ARTICLE", 20_000)
    monkeypatch.setattr(phrases, "CHUNK", 5000)
    line, peaks = toy_text.read_text()[:100_000].replace("\n", " "), []
    for copies in (2, 20):
        (tmp_path / "line").write_text(line * copies)
        tracemalloc.start()
        chosen = TEXT_DEFAULTS.but(phrases=with_phrases, min_count=5 * copies)
        with open_corpus(tmp_path / "line", chosen, progress=False, threads=1):
            peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < peaks[0] + 300_000  # the added words would take 1.2 MB as numbers alone


def test_a_phrase_crosses_a_hyphen_and_no_other_mark(read, rng):
    def filler():
        return " ".join(f"w{number}" for number in rng.integers(9, size=3))

    kinds = ["new york", "new-york", "stop. start", "end\nbegin", "in situ x ray"]
    lines = read("\n".join(f"{filler()} {kind} {filler()}" for kind in kinds * 40), phrases=True)
    words = " ".join(lines).split()
    assert {word for word in words if "+" in word} == {"new+york", "in+situ+x+ray"}
    assert words.count("new+york") == 80


def test_marks_inside_a_word_do_not_split_it():
    persian, thai = "\u0645\u06cc\u200c\u0631\u0648\u062f", "\u0e01\u0e32"
    text = f"Sil\xadbe Auf\u200clage \u0130zmir {persian} {thai}\u200b{thai}"
    assert numbered(folded(text))[0] == ["silbe", "auflage", "izmir", persian, thai]


@pytest.mark.parametrize("line", [b"one two\n", b'{"text": "one\\ntwo"}\n'])
def test_a_bad_byte_is_reported_with_its_line(tmp_path, line):
    (path := tmp_path / "text").write_bytes(line * 150_000 + line.replace(b"w", b"\xff") + line)
    with pytest.raises(doe.InputError, match="line 150,001 is not UTF-8"):
        list(pieces_of([path], None, None))
