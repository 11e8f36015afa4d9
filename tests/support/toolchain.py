"""Builds and runs programs with the commands of one Belay build."""

import os
import resource
import shlex
import signal
import subprocess
from dataclasses import dataclass
from pathlib import Path

LEVELS = ("0", "1", "2", "3", "s")
BUILD_SECONDS = 300
RUN_SECONDS = 60


class BuildError(Exception):
    """A compiler failed. The message holds its command and its output."""


@dataclass(frozen=True)
class Outcome:
    status: int | None  # minus the signal's number for a death by signal, None for a hang
    stderr: str


def parse_levels(text: str) -> list[str]:
    """Turns `0,2` into `-O0` and `-O2`."""
    levels = [level.removeprefix("-").removeprefix("O") for level in text.split(",")]
    for level in levels:
        if level not in LEVELS:
            raise ValueError(f"unknown optimisation level '{level}'; the levels are {', '.join(LEVELS)}")
    return [f"-O{level}" for level in levels]


def run(command: list, folder: Path, variables: dict[str, str] | None = None, seconds: int = RUN_SECONDS) -> Outcome:
    """Runs a command in `folder`, without the caller's Belay options. A hang ends its children too."""
    environment = {name: value for name, value in os.environ.items() if name != "BELAY_OPTIONS"}
    environment |= {"TMPDIR": str(folder), **(variables or {})}
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with subprocess.Popen(command, cwd=folder, env=environment, start_new_session=True, text=True, errors="replace",
                          stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        try:
            stderr = process.communicate(timeout=seconds)[1]
            return Outcome(process.returncode, stderr)
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            return Outcome(None, process.communicate()[1])


def _compile(command: list, output: Path) -> Path:
    command = [str(word) for word in (*command, "-w", "-o", output)]
    outcome = run(command, output.parent, seconds=BUILD_SECONDS)
    if outcome.status != 0:
        raise BuildError(f"does not build: {shlex.join(command)}\n{outcome.stderr[:4000]}")
    return output


class Toolchain:
    def __init__(self, build: Path):
        self.commands = build.resolve() / "bin"
        if not self.commands.is_dir():
            raise ValueError(f"{self.commands} does not exist; name a build directory made by scripts/build")

    def checked_program(self, inputs: list[Path], flags: list[str], output: Path) -> Path:
        """The first input chooses the language."""
        driver = "belay-c++" if inputs[0].suffix == ".cpp" else "belay-cc"
        return _compile([self.commands / driver, *inputs, *flags], output)

    @staticmethod
    def plain_object(source: Path, folder: Path) -> Path:
        return _compile(["gcc", "-O2", "-c", source], folder / f"{source.stem}.o")
