"""What counts as a word, both in a corpus and in a question to a model of one."""

import re
import unicodedata
from collections.abc import Sequence

from doe_np.graph.hierarchy import Hierarchy
from doe_np.graph.naming import Naming
from doe_np.support.errors import InputError, unknown

# Letters and digits, with the accents and vowel signs that \w leaves out.
WORD = r"[\w\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0966-\u0dff\u0e31-\u0e4e]+"
WORDS = re.compile(WORD)


def folded(text: str) -> str:
    """In lower case, with each accented letter spelt in one way."""
    return unicodedata.normalize("NFC", text.lower())


def as_token(text: str) -> str:
    """As the corpus was read: "New-York" is "new york"."""
    return " ".join(WORDS.findall(folded(text)))


class _WordNaming(Naming):
    def concepts(self, name: object, suggest: bool = True) -> list[int]:
        if not isinstance(name, str):
            return super().concepts(name, suggest)
        token = as_token(name)
        for spelling in (name, token, token.replace("_", " ")):  # the last is an export's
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
