"""What counts as a word, both in a corpus and in a question to a model of one."""

import re
import unicodedata
from collections.abc import Sequence

from doe_np.graph.hierarchy import Hierarchy
from doe_np.graph.naming import UNSEEN, Naming
from doe_np.support.errors import InputError, unknown

# Letters and digits, with the accents and vowel signs that \w leaves out.
MARKS = r"\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0966-\u0dff\u0e31-\u0e4e"
WORD = rf"[\w{MARKS}\u200c\u200d]+"
WORDS = re.compile(WORD)
# A joiner is part of a Persian or an Indic word. A space of no width parts Thai words, and stays.
NO_LETTER = re.compile(rf"(?!\u200b)(?:{UNSEEN.pattern})|(?<![\u0600-\u0dff])[\u200c\u200d]")


def folded(text: str) -> str:
    """In lower case, with each accented letter spelt in one way."""
    if text.isascii():
        return text.lower()
    text = unicodedata.normalize("NFC", NO_LETTER.sub("", text))
    return text.replace("\u0130", "i").lower()  # Python would keep the dot of Turkish's capital I


def as_token(text: str) -> str:
    """As the corpus was read: "New-York" is "new york"."""
    return " ".join(WORDS.findall(folded(text)))


class _WordNaming(Naming):
    def concepts(self, name: object, suggest: bool = True) -> list[int]:
        if not isinstance(name, str):
            return super().concepts(name, suggest)
        token = as_token(name)
        # An export has underscores, and a model from version 0.1 may have kept Turkish's dot.
        for spelling in (name, token, token.replace("_", " "), name.lower()):
            if spelling in self._concepts:
                return [self._concepts[spelling]]
        message = str(unknown("word", name, self.names)) if suggest else f"unknown word {name!r}"
        if " " in token:
            why = "A phrase is learnt only with --phrases, and if its words are often together"
        else:
            why = "The model has only the words that were common enough in its text"
        raise InputError(f"{message}{'' if message.endswith('?') else '.'} {why}")


def vocabulary(words: Sequence[str]) -> Hierarchy:
    """A hierarchy with no edges, whose names can be asked for in any case."""
    hierarchy = Hierarchy(words, [])
    hierarchy.naming = _WordNaming(words)
    hierarchy.concept = hierarchy.naming.concept
    return hierarchy
