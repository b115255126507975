"""What counts as a word, both in a corpus and in a question to a model of one."""

import re
import unicodedata
from collections.abc import Sequence

from doe_np.graph.hierarchy import Hierarchy
from doe_np.graph.naming import UNSEEN, Naming
from doe_np.support.errors import InputError, unknown

# Letters and digits, with the accents and vowel signs that \w leaves out.
MARKS = r"\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0966-\u0dff\u0e31-\u0e4e"
LETTER = rf"[\w{MARKS}\u200c\u200d]"
# A word keeps the signs that end it, as in "c++", "c#" and "na+". One between letters, as in "a+b",
# parts two words.
WORD = rf"{LETTER}+(?:\+\++|[+#](?!{LETTER}))?"
WORDS = re.compile(WORD)
SPACES, HYPHEN = r"[\s\u200b]+", r"[\u2010-\u2015-]"
# What a name can lose and still name the same thing: hyphens and spaces between its words, and the
# full stop of an abbreviation.
SEPARATOR = rf"\.?{SPACES}|{HYPHEN}| {HYPHEN} |\."
BETWEEN_WORDS = re.compile(rf"(?<=[\w{MARKS}+#])(?:(?:{SEPARATOR})(?=\w)|\.$)")
# A joiner is part of a Persian or an Indic word. A space of no width parts Thai words, and stays.
NO_LETTER = re.compile(rf"(?!\u200b)(?:{UNSEEN.pattern})|(?<![\u0600-\u0dff])[\u200c\u200d]")


def folded(text: str) -> str:
    """In lower case, with each accented letter spelt in one way."""
    if text.isascii():
        return text.lower()
    text = unicodedata.normalize("NFC", NO_LETTER.sub("", text))
    return text.replace("\u0130", "i").lower()  # Python would keep the dot of Turkish's capital I


def as_token(text: str) -> str:
    """Return the words that a corpus would find in a text, with a space between each two."""
    return " ".join(WORDS.findall(folded(text)))


def as_word(name: str) -> str:
    """Return the word or phrase that a name is in a corpus: "New-York" is "new york".

    Any other symbol stays. So ".NET" and "A*" are no corpus's words, and are not "net" and "a".
    """
    return BETWEEN_WORDS.sub(" ", folded(name).strip()).strip()


class _WordNaming(Naming):
    def concepts(self, name: object, suggest: bool = True) -> list[int]:
        if not isinstance(name, str):
            return super().concepts(name, suggest)
        word = as_word(name)
        # An export has underscores, and a model from version 0.1 may have kept Turkish's dot.
        for spelling in (name, word, word.replace("_", " "), name.lower()):
            if spelling in self._concepts:
                return [self._concepts[spelling]]
        message = str(unknown("word", name, self.names)) if suggest else f"unknown word {name!r}"
        if word != as_token(name):
            why = "A word has only letters, digits and underscores, and perhaps + or # at its end"
        elif " " in word:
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
