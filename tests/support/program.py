"""Judges a test program by the comments in it.

The lines marked `// expect: KIND` are exactly the program's findings. Built with -DMENDED it is its own mended twin,
which exits 0 in silence, as does a program with no mark. Header comments, with paths from the suite's top folder
(tests/programs for a test in tests/programs/bounds):

    // flags: -pthread          more compiler flags
    // with: Inputs/poke.c      another checked source, which may have marks too
    // plain: Inputs/fill.c     a source built by gcc
    // options: halt=true       BELAY_OPTIONS
    // status: 23               how the faulty run ends, as a number or a signal's name; otherwise anything but 0
    // runs: apart              one run for each mark, with its line in CHOSEN_LINE, for faults that end the program
"""

import re
import shlex
from pathlib import Path

from .toolchain import BuildError, Toolchain, run
from .verdict import Finding, complaints, marked_findings, parse_status

SHOWN_OUTPUT = 12000


class Program:
    def __init__(self, source: Path, toolchain: Toolchain, scratch: Path):
        self.text = source.read_text()
        self.root = source.parent.parent
        self.sources = [source, *(self.root / part for part in self._header("with"))]
        self.expected = [finding for path in self.sources for finding in marked_findings(path)]
        self.toolchain = toolchain
        self.scratch = scratch

    def failures(self, levels: list[str]) -> list[str]:
        """One description for each build or run that went wrong. The binaries stay only if there is one."""
        self.scratch.mkdir(parents=True, exist_ok=True)
        failures, binaries = [], []
        for level in levels:
            for mended in (False, True) if self.expected else (False,):
                try:
                    binaries.append(self.build(level, mended))
                    failures += self._judge(binaries[-1], [] if mended else self.expected)
                except BuildError as error:
                    failures.append(str(error))
        if not failures:
            for binary in binaries:
                binary.unlink()
        return failures

    def build(self, level: str, mended: bool) -> Path:
        plain = [self.toolchain.plain_object(self.root / part, self.scratch) for part in self._header("plain")]
        flags = [level, *self._header("flags"), *(["-DMENDED"] if mended else [])]
        output = self.scratch / f"{'mended' if mended else 'program'}{level}"
        return self.toolchain.checked_program([*self.sources, *plain], flags, output)

    def _header(self, key: str) -> list[str]:
        return [word for line in re.findall(rf"^// {key}: (.*)$", self.text, re.M) for word in line.split()]

    def _judge(self, binary: Path, expected: list[Finding]) -> list[str]:
        if expected and self._header("runs") == ["apart"]:
            return [failure for finding in expected
                    for failure in self._judge_run(binary, [finding], {"CHOSEN_LINE": str(finding.line)})]
        return self._judge_run(binary, expected, {})

    def _judge_run(self, binary: Path, expected: list[Finding], variables: dict[str, str]) -> list[str]:
        if options := self._header("options"):
            variables = {**variables, "BELAY_OPTIONS": ":".join(options)}
        status = self._header("status") if expected else None
        outcome = run([binary], self.scratch, variables)
        wrong = complaints(outcome, expected, parse_status(status[0]) if status else None)
        if not wrong:
            return []
        command = shlex.join([*(f"{name}={value}" for name, value in variables.items()), str(binary)])
        return ["\n".join([f"$ {command}", *(f"WRONG: {line}" for line in wrong), outcome.stderr[:SHOWN_OUTPUT]])]
