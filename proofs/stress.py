"""Runs stress.c many times, with a new seed each time: odd seeds at -O0 and even seeds at -O2."""

from collections.abc import Sequence
from pathlib import Path

from bench.sources import call

from .cases import Grade, Verdict, judge_cases
from .process import Outcome, execute

RUNS = 200
SECONDS = 60
SOURCE = Path(__file__).with_suffix(".c")


def run(bin: Path, scratch: Path, jobs: int, only: Sequence[str] = ()) -> bool:
    programs = [scratch / "stress-O2", scratch / "stress-O0"]
    for program in programs:
        call([str(bin / "belay-cc"), program.name.removeprefix("stress"), "-pthread", str(SOURCE), "-o", program.name],
             scratch)
        leaky = execute([program, "0"], scratch, SECONDS, {"STRESS_LEAK": "1"})
        if "expected belay_check_leaks() == 0" not in leaky.output:
            print(f"stress: {program.name} was told to leak, and its search should have failed; it {leaky}")
            return False

    def judge(seed: str, folder: Path) -> Verdict:
        outcome = execute([programs[int(seed) % 2], seed], folder, SECONDS)
        return Verdict(Grade.PASSED) if outcome == Outcome(0, "") else Verdict(Grade.FAILED, str(outcome))

    return judge_cases("stress", map(str, range(1, RUNS + 1)), only, judge, scratch, jobs)
