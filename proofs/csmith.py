"""Random programs from Csmith, which have no undefined behaviour and print a checksum of their variables."""

from collections.abc import Sequence
from pathlib import Path

from bench.sources import call

from .cases import Grade, Verdict, judge_cases
from .process import CLANG, build_and_run

PROGRAMS = 500
# Pointers, structs, unions, bit-fields and arrays are all on by default.
LIMITS = "--max-funcs 5 --max-block-depth 3 --max-expr-complexity 6 --max-array-len-per-dim 5".split()
ARGUMENTS = ["-I/usr/include/csmith", "random.c"]
PLAIN_SECONDS, CHECKED_SECONDS = 2, 120
ATTEMPTS = 10


def run(bin: Path, scratch: Path, jobs: int, only: Sequence[str] = ()) -> bool:
    def judge(name: str, folder: Path) -> Verdict:
        # Csmith does not promise that a program ends. One that does not gives way to a seed that no other case has.
        for seed in range(int(name), ATTEMPTS * PROGRAMS + 1, PROGRAMS):
            call(["csmith", "--seed", str(seed), *LIMITS, "--output", "random.c"], folder)
            plain = build_and_run(CLANG, ARGUMENTS, folder, PLAIN_SECONDS)
            if plain.status is not None:
                break
        if plain.status != 0 or not plain.output.startswith("checksum = "):
            return Verdict(Grade.SKIPPED, f"seed {seed}, with plain Clang, {plain}")
        for level in "-O0", "-O2":
            checked = build_and_run(bin / "belay-cc", [level, "-fverify-intermediate-code", *ARGUMENTS], folder,
                                    CHECKED_SECONDS)
            if checked != plain:
                return Verdict(Grade.FAILED, f"seed {seed} at {level} should print {plain.output.strip()}; {checked}")
        return Verdict(Grade.PASSED)

    return judge_cases("csmith", map(str, range(1, PROGRAMS + 1)), only, judge, scratch, jobs)
