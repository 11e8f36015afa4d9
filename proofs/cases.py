"""Selects a suite's cases, judges each in a folder of its own, and prints the counts."""

import shutil
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from enum import Enum
from fnmatch import fnmatchcase
from pathlib import Path


class Grade(Enum):
    PASSED = "passed"
    TRUE_FAULT = "with listed true faults"
    SKIPPED = "skipped as plain Clang fails too"
    FAILED = "failed"


@dataclass(frozen=True)
class Verdict:
    grade: Grade
    remark: str = ""


def judge_cases(suite: str, names: Iterable[str], only: Sequence[str], judge: Callable[[str, Path], Verdict],
                scratch: Path, jobs: int) -> bool:
    """A pattern selects the cases that it matches, and those below them: `pr123` selects `pr123/O2`."""
    def matches(name: str, pattern: str) -> bool:
        return fnmatchcase(name, pattern) or fnmatchcase(name, f"{pattern}/*")

    chosen = [name for name in names if not only or any(matches(name, pattern) for pattern in only)]
    for pattern in only:
        if not any(matches(name, pattern) for name in chosen):
            print(f"{suite}: no case is called {pattern}")
            return False

    def grade(name: str) -> Grade:
        folder = scratch / name.replace("/", "-")
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        verdict = judge(name, folder)
        if verdict.remark:
            print(f"{'FAILED ' if verdict.grade is Grade.FAILED else ''}{name}: {verdict.remark}", flush=True)
        if verdict.grade is not Grade.FAILED:
            shutil.rmtree(folder)
        return verdict.grade

    with ThreadPoolExecutor(jobs) as pool:
        counts = Counter(pool.map(grade, chosen))
    print(f"{suite}: " + ", ".join(f"{counts[each]} {each.value}" for each in Grade
                                   if counts[each] or each in (Grade.PASSED, Grade.FAILED)), flush=True)
    return not counts[Grade.FAILED] and counts[Grade.SKIPPED] < len(chosen)
