"""The tutorial runs as printed, quotes the code as it is, and defines a term before it uses it."""

import re
import runpy
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
CHAPTERS = sorted(ROOT.glob("docs/tutorial/[0-9]*.md"))
EXCERPTS = runpy.run_path(str(ROOT / "docs" / "excerpts.py"))
GLOSSARY = re.findall(
    r"^\| ([^|]+) \| [^|]+ \| \[\d+\]\((\S+)\) \|",
    (ROOT / "docs/tutorial/glossary.md").read_text(encoding="utf-8"),
    re.MULTILINE,
)
each_chapter = pytest.mark.parametrize("chapter", CHAPTERS, ids=lambda page: page.name)


@each_chapter
def test_each_snippet_prints_what_the_chapter_shows(chapter, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(ROOT)
    text, names = EXCERPTS["EXCERPT"].sub("", chapter.read_text(encoding="utf-8")), {}
    snippets = re.findall(r"```python\n([^`]*)```\n\n```text\n([^`]*)```", text)
    assert len(snippets) == text.count("```python") > 0
    for code, printed in snippets:
        exec(code, names)
        assert capsys.readouterr().out == printed


@each_chapter
def test_each_chapter_has_every_part_and_quotes_the_code_as_it_is(chapter):
    text = chapter.read_text(encoding="utf-8")
    parts = ["**The question.**", "](../images/", "## By hand", "<!-- source:", "<summary>Answer"]
    assert [part for part in parts if part not in text] == []
    assert text == EXCERPTS["with_excerpts"](chapter), "run: python docs/excerpts.py"


def test_quoting_what_is_not_there_is_an_error():
    with pytest.raises(LookupError, match="does not define"):
        EXCERPTS["code_of"](ROOT / "examples" / "from_scratch.py", ["kl_renamed"])


def prose_of(chapter):
    """Less what only announces a term: headings, the question, and links to what is to come."""
    text = chapter.read_text(encoding="utf-8")
    unread = r"^```.*?^```|`[^`\n]*`|^(?:#|\*\*Next|\*\*The question|!\[|<!--)[^\n]*|\]\([^)]*\)"
    return re.sub(unread, "", text, flags=re.DOTALL | re.MULTILINE)


def test_a_term_is_in_bold_where_it_is_first_used_and_the_glossary_points_there():
    prose, early = {each.name: prose_of(each) for each in CHAPTERS}, []
    for term, home in GLOSSARY:
        word = re.compile(rf"(\*\*)?\b{term}s?\b", re.IGNORECASE)
        name, first = next((name, m) for name, text in prose.items() if (m := word.search(text)))
        if name != home or not first[1]:
            early.append(f"{term}, in {name}: {first.string[first.start() - 30 : first.end() + 9]}")
    assert len(GLOSSARY) > 80 and not early, "\n".join(early)
