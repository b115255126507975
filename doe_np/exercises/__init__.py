"""The twelve exercises and their checker, behind `doe-np exercises`.

    catalogue.py   which exercises there are        runner.py   checks one, in a process of its own
    stubs/         what a student starts from       worker.py   that process
    checks/        what each answer must do         answers.py  calls a student's functions
    hints.py       three hints for each             slips.py    finds which term is wrong, and why

Only `given` is public: the stubs import it.
"""
