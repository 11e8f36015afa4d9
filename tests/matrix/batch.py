"""Builds many cases as one program, and their mended twins as another, and judges each case."""

import re
from collections import defaultdict
from pathlib import Path

from cases import Case
from support.toolchain import BuildError, Toolchain, run
from support.verdict import Finding, complaints, marked_findings
from writer import write_program

CASES_PER_PROGRAM = 80
STATUS_WITH_FINDINGS = 23


def batches(cases: list[Case]) -> list[list[Case]]:
    """Groups the cases that can share a compiler command."""
    groups = defaultdict(list)
    for case in cases:
        groups[case.level, case.is_cxx].append(case)
    return [group[start:start + CASES_PER_PROGRAM]
            for group in groups.values() for start in range(0, len(group), CASES_PER_PROGRAM)]


def _marks_by_case(sources: list[Path]) -> dict[int, Finding]:
    marks = {}
    for source in sources:
        lines = source.read_text().splitlines()
        for finding in marked_findings(source):
            marks[int(re.search(r"in case (\d+)$", lines[finding.line - 1])[1])] = finding
    return marks


def _build(toolchain: Toolchain, cases: list[Case], mended: bool, stem: Path) -> tuple[Path, list[Path]]:
    sources = write_program(cases, mended, stem)
    return toolchain.checked_program(sources, [cases[0].level, "-pthread"], stem), sources


def judge(toolchain: Toolchain, cases: list[Case], stem: Path) -> dict[str, list[str]]:
    """What is wrong, by the name of each case that failed."""
    try:
        faulty, sources = _build(toolchain, cases, False, stem)
        mended, _ = _build(toolchain, cases, True, stem.with_name(f"{stem.name}-mended"))
    except BuildError as error:
        return {case.name: [str(error) if case is cases[0] else f"{stem.name} does not build"] for case in cases}

    def wrong_with(program: Path, numbers, expected: list[Finding], status: int) -> list[str]:
        return complaints(run([program, *map(str, numbers)], stem.parent), expected, status)

    failures = defaultdict(list)
    marks = _marks_by_case(sources)
    for number, case in enumerate(cases):
        if wrong := wrong_with(faulty, [number], [marks[number]], STATUS_WITH_FINDINGS):
            failures[case.name].append(f"`{faulty.name} {number}`: {'; '.join(wrong)}")

    # The twins share a process, so each also meets the addresses and records that the earlier ones left.
    if together := wrong_with(mended, range(len(cases)), [], 0):
        alone = {number: wrong for number in range(len(cases)) if (wrong := wrong_with(mended, [number], [], 0))}
        for number, wrong in alone.items():
            failures[cases[number].name].append(f"`{mended.name} {number}`: {'; '.join(wrong)}")
        if not alone:
            failures[cases[-1].name].append(f"`{mended.name} $(seq 0 {len(cases) - 1})`: {'; '.join(together)}")
    return failures
