"""Rebuild the table of WordNet's nouns with NLTK: python -m doe_np.data.build_wordnet --help."""

import io
import lzma
import warnings
from pathlib import Path
from typing import Any

import click
import nltk
from nltk.corpus.reader.wordnet import WordNetCorpusReader

from doe_np.checks import InputError
from doe_np.data.files import written_atomically


class _FolderReader(WordNetCorpusReader):
    """Reads a plain WordNet database folder, which lacks two things that NLTK's download has."""

    def open(self, file: str) -> Any:
        if file == "lexnames":  # names for WordNet's topic files, which the table does not use
            return io.StringIO("".join(f"{number} topic{number} 0\n" for number in range(100)))
        return super().open(file)

    def map_wn(self, version: str = "wordnet") -> None:
        return None  # NLTK would look for its own download, to map multilingual data on to


def open_wordnet(folder: Path | None = None) -> WordNetCorpusReader:
    """NLTK's reader for a WordNet database folder, or for NLTK's own download."""
    if folder is None:
        try:
            nltk.corpus.wordnet.ensure_loaded()
        except LookupError:
            raise InputError(
                "NLTK has no WordNet; run `python -m nltk.downloader wordnet`, or name a folder"
            ) from None
        return nltk.corpus.wordnet
    if not (folder / "data.noun").is_file():
        raise InputError(f"{folder} is not a WordNet database: it has no data.noun")
    nltk.data.path.append(str(folder.resolve()))  # NLTK opens nothing outside this list
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The multilingual functions")
        return _FolderReader(str(folder.resolve()), None)


def noun_table(wordnet: WordNetCorpusReader) -> str:
    """The table that wordnet.py describes."""
    lines = []
    for synset in wordnet.all_synsets("n"):
        # Paris is an instance of a capital and not a kind of one. The paper counts both links.
        parents = sorted(above.name() for above in synset.hypernyms() + synset.instance_hypernyms())
        senses = []
        for lemma in dict.fromkeys(name.lower() for name in synset.lemma_names()):
            meanings = list(dict.fromkeys(sense.synset() for sense in wordnet.lemmas(lemma, "n")))
            senses.append(f"{lemma}:{meanings.index(synset) + 1}")
        lines.append(f"{synset.name()}\t{' '.join(parents)}\t{' '.join(senses)}\n")
    return "".join(sorted(lines))


@click.command()
@click.option("-o", "--output", type=Path, required=True, help="The .tsv.xz file to write.")
@click.option("--folder", type=Path, help="A WordNet database. [default: NLTK's download]")
def main(output: Path, folder: Path | None) -> None:
    """Write the table of WordNet's nouns."""
    try:
        with written_atomically(output) as file:
            table = noun_table(open_wordnet(folder))
            file.write(lzma.compress(table.encode("utf-8")))
    except InputError as error:
        raise click.UsageError(str(error)) from None
    click.echo(f"Wrote {len(table.splitlines()):,} synsets to {output}")


if __name__ == "__main__":
    main()
