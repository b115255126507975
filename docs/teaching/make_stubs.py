"""Cut the answers out of solutions/, to make the stubs that the package hands to students."""

import re
from pathlib import Path

SOLUTIONS = Path(__file__).parent / "solutions"
STUBS = Path(__file__).parents[2] / "doe_np" / "exercises" / "stubs"
ANSWER = re.compile(r"\n+ *# BEGIN SOLUTION\n.*?# END SOLUTION", re.DOTALL)


def stub_of(solution: Path) -> str:
    blank = "\n    raise NotImplementedError  # replace this line with your answer"
    return ANSWER.sub(blank, solution.read_text(encoding="utf-8"))


if __name__ == "__main__":
    for solution in sorted(SOLUTIONS.glob("ex*.py")):
        (STUBS / solution.name).write_text(stub_of(solution), encoding="utf-8", newline="\n")
        print(f"Wrote {solution.name}")
