"""Compares a run with the findings that the marks in its source expect."""

import re
import signal
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from .toolchain import Outcome

MARK = re.compile(r"// expect: ([a-z-]+)")
FIRST_LINE = re.compile(r"^(.+?)(?::(\d+)(?::\d+)?)?: (?:error|warning): .*\[belay:([a-z-]+)\]$", re.M)


class Finding(NamedTuple):
    file: str  # without its folder; `module+0xOFFSET` where there is no line
    line: int
    kind: str

    def __str__(self) -> str:
        return f"{self.kind} at {self.file}:{self.line}"


def marked_findings(source: Path) -> list[Finding]:
    lines = enumerate(source.read_text().splitlines(), 1)
    return [Finding(source.name, number, kind) for number, line in lines for kind in MARK.findall(line)]


def printed_findings(stderr: str) -> list[Finding]:
    return [Finding(Path(file).name, int(line or 0), kind) for file, line, kind in FIRST_LINE.findall(stderr)]


def parse_status(text: str) -> int:
    """Takes a number or a signal's name."""
    return -signal.Signals[text] if text.startswith("SIG") else int(text)


def _describe_status(status: int) -> str:
    return f"death by {signal.Signals(-status).name}" if status < 0 else f"exit status {status}"


def complaints(outcome: Outcome, expected: list[Finding], status: int | None = None) -> list[str]:
    """What is wrong with a run that should print each expected finding once, and no other.

    With no `status`, a run with findings may end in any way but 0, and one without must exit 0.
    A run without findings prints nothing at all.
    """
    printed = Counter(printed_findings(outcome.stderr))
    wrong = [f"missed {finding}" for finding in expected if finding not in printed]
    wrong += [f"unexpected {finding}" for finding in printed if finding not in expected]
    wrong += [f"{finding} printed {times} times" for finding, times in printed.items() if times > 1]
    if not expected and not printed and outcome.stderr:
        wrong.append(f"expected silence, saw {outcome.stderr[:160]!r}")
    if status is None and not expected:
        status = 0
    if outcome.status is None:
        wrong.append("timed out")
    elif status is not None and outcome.status != status:
        wrong.append(f"expected {_describe_status(status)}, saw {_describe_status(outcome.status)}")
    elif status is None and outcome.status == 0:
        wrong.append("exit status 0")
    return wrong
