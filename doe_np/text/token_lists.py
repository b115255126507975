"""Text that is already split into tokens, with a list of them for each sentence."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Set
from typing import Any

import numpy as np

from doe_np.graph.naming import printable
from doe_np.graph.vocabulary import WORDS, folded
from doe_np.support.arrays import Ints
from doe_np.support.errors import InputError
from doe_np.support.progress import progress_bar
from doe_np.text.words import BREAK, GAP

TOKENS_AT_ONCE = 200_000


def is_token_list(value: object) -> bool:
    """Return whether this holds things in order, as a list or an array does and a path does not."""
    return isinstance(value, Collection) and not isinstance(value, str | bytes | Set | Mapping)


def numbered_tokens(
    sentences: Iterable[Any], label: str | None
) -> Iterator[tuple[list[str], Ints]]:
    """Yield the text a piece at a time, as `words.numbered` gives it for a file."""
    piece: list[str | None] = []  # None ends a sentence
    bar = progress_bar(label, None, " sentences", delay=1, iterable=sentences)
    for number, sentence in enumerate(bar, 1):
        if not is_token_list(sentence):
            raise InputError(f"sentence {number:,} is not a list of tokens: {sentence!r:.60}")
        for token in sentence:
            if not isinstance(token, str):
                raise InputError(f"a token is a string; sentence {number:,} has {token!r:.60}")
            piece.append(token)
            if len(piece) >= TOKENS_AT_ONCE:
                yield _numbered(piece)
                piece = []
        piece.append(None)
    yield _numbered(piece)


def _numbered(piece: list[str | None]) -> tuple[list[str], Ints]:
    """Return the distinct words, and the piece as their positions. Punctuation is a gap."""
    words: dict[str, int] = {}
    numbers: dict[str | None, int] = {None: BREAK}
    for token in dict.fromkeys(piece):
        if token is not None:
            word = " ".join(folded(printable(token)).split())
            numbers[token] = words.setdefault(word, len(words)) if WORDS.search(word) else GAP
    return list(words), np.array([numbers[token] for token in piece], np.int64)
