"""Runs a command under a time limit, and reads the findings in what it printed."""

import contextlib
import os
import re
import signal
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

CLANG = "clang-22"
CLANGXX = "clang++-22"
FINDINGS_STATUS = 23

HEADLINE = re.compile(r"^(?P<file>.*?)(?::\d+)*: error: .* \[belay:(?P<kind>[a-z-]+)\]$", re.MULTILINE)


@dataclass(frozen=True)
class Finding:
    file: str  # without its folder
    kind: str
    headline: str


def findings_in(text: str) -> list[Finding]:
    return [Finding(Path(match["file"]).name, match["kind"], match[0]) for match in HEADLINE.finditer(text)]


@dataclass(frozen=True)
class Outcome:
    status: int | None  # None after the time limit; negative for a signal
    output: str  # both streams

    def __str__(self) -> str:
        ending = "timed out" if self.status is None else f"ended with status {self.status}"
        return "\n    ".join([ending, *self.output.splitlines()[-25:]])


def execute(command: Sequence[str | Path], folder: Path, seconds: float,
            variables: Mapping[str, str] | None = None) -> Outcome:
    """Leaves none of the command's processes running. The caller's own BELAY_OPTIONS do not apply."""
    environment = {name: value for name, value in os.environ.items() if name != "BELAY_OPTIONS"}
    with tempfile.TemporaryFile("w+", errors="replace") as output:
        process = subprocess.Popen(command, cwd=folder, env={**environment, **(variables or {})}, process_group=0,
                                   stdin=subprocess.DEVNULL, stdout=output, stderr=output)
        try:
            status = process.wait(seconds)
        except subprocess.TimeoutExpired:
            status = None
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
        output.seek(0)
        return Outcome(status, output.read())


def build_and_run(compiler: str | Path, arguments: Sequence[str | Path], folder: Path, seconds: float) -> Outcome:
    """The outcome of the program, or of the compiler if that fails."""
    built = execute([compiler, *arguments, "-w", "-fno-crash-diagnostics", "-o", "program"], folder, 300)
    if built.status != 0:
        return Outcome(built.status, f"{built.output}(while compiling)")
    return execute([folder / "program"], folder, seconds)
