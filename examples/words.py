"""Learn Gaussians for words from raw text, ask about them, and draw the key phrases.

With no file it makes up a corpus about animals and vehicles, and takes a few seconds.
"""

import argparse
import tempfile
from pathlib import Path

from matplotlib.figure import Figure

import doe_np as doe
from doe_np.plots import check_picture_path, draw_phrases, save_figure


def ask(model: doe.Model, one: str, other: str) -> None:
    for word in (one, other):
        near = ", ".join(each.word for each in doe.text.neighbours(model, word))
        print(f"Near {word}, from broad to narrow: {near}")
    specific, general, there, back = doe.text.entails(model, one, other)
    print(f"{specific} lies in {general} (KL {there:.1f}) better than the reverse ({back:.1f})")


def main(files: list[str], words: list[str] | None, encoding: str | None, output: str) -> None:
    check_picture_path(output)
    with tempfile.TemporaryDirectory() as folder:
        if not files:
            doe.text.write_toy_corpus(toy := Path(folder) / "toy.txt")
            files, words = [str(toy)], words or ["owl", "bird"]
        model = doe.text.train(files, phrases=True, encoding=encoding)
    print(f"Learnt {len(model.names):,} words and phrases from {model.counts.sum():,} tokens")

    try:
        ask(model, *words or [model.names[len(model.names) // part] for part in (20, 10)])
    except doe.InputError as error:  # one rare word should not waste the training
        print(error)

    if not any(" " in name for name in model.names):
        return print("The text has no phrases to draw.")
    print("Key phrases:", ", ".join(each.phrase for each in doe.text.key_phrases(model, 4)))
    figure = Figure(figsize=(9, 6.5), layout="constrained")
    caption = draw_phrases(figure.subplots(), model, top=4)
    figure.supxlabel(caption, size=9.5, wrap=True)
    save_figure(figure, output)
    print(f"Saved {output}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", metavar="FILE", help="text of your own")
    parser.add_argument("--words", nargs=2, metavar="WORD", help="ask about these two")
    parser.add_argument("--encoding", metavar="NAME", help="such as cp1252; UTF-8 needs none")
    parser.add_argument("-o", "--output", default="words.png", help="default: %(default)s")
    try:
        main(**vars(parser.parse_args()))
    except doe.InputError as error:
        parser.error(str(error))
    except KeyboardInterrupt:
        parser.exit(130, "\nStopped.\n")
