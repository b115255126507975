"""The exercises and their checker, behind `doe-np exercises` and the notebooks.

    catalogue.py     which exercises there are      scripts.py     a file or notebook, as statements
    stubs/           what a student starts from     answers.py     calls a student's functions
    checks/          what each answer must do       borrowing.py   notices calls to the package
    slips.py         names what went wrong          verdicts.py    what is said of an answer
    repairs.py       or else finds its place
    hints.py         three hints for each           runner.py      checks a file, in worker.py
    finale.py        trains on a student's pieces   in_notebook.py checks what a notebook defines
    handout.py       a student's folder             marking/       a class's, and Gradescope

The three names below are public, and so is `given`, which the stubs import.
"""

from doe_np.exercises.in_notebook import check, hint, train

__all__ = ["check", "hint", "train"]
