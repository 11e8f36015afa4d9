"""GCC's gcc.c-torture/execute: programs that test their own results."""

import re
from collections.abc import Sequence
from pathlib import Path

from bench.sources import CACHE, unpack

from .cases import Grade, Verdict, judge_cases
from .process import CLANG, FINDINGS_STATUS, build_and_run, findings_in
from .true_faults import TrueFaults

SECONDS = 30
OLD_C = ["-std=gnu17", "-Wno-implicit-int", "-Wno-implicit-function-declaration", "-Wno-int-conversion",
         "-Wno-incompatible-pointer-types", "-Wno-return-mismatch"]
# Those of a test's own options that change its meaning, and that Clang has too.
OWN_OPTIONS = re.compile(r"-fwrapv|-fno-strict-(?:aliasing|overflow)|-fgnu89-inline|-finstrument-functions|-std=\w+")


def test_folder() -> Path:
    tree = CACHE / "src" / "gcc-12-torture" / "tree"
    if not tree.is_dir():
        unpack(max(Path("/usr/src/gcc-12").glob("gcc-12*.tar.xz")), tree, "*/gcc.c-torture/execute", "*/gcc.dg/*.h")
    return tree / "gcc" / "testsuite" / "gcc.c-torture" / "execute"


def arguments_for(source: Path, level: str) -> list[str]:
    directives = " ".join(re.findall(r"dg-(?:additional-)?options.*", source.read_text(errors="replace")))
    return [f"-{level}", *OLD_C, *OWN_OPTIONS.findall(directives), str(source), "-lm"]


def run(bin: Path, scratch: Path, jobs: int, only: Sequence[str] = ()) -> bool:
    tests = test_folder()
    cases = {f"{source.relative_to(tests).with_suffix('')}/{level}": (source, level) for level in ("O0", "O2")
             for source in sorted([*tests.glob("*.c"), *tests.glob("ieee/*.c")])}
    faults = TrueFaults("torture_faults.txt", cases)

    def judge(name: str, folder: Path) -> Verdict:
        arguments = arguments_for(*cases[name])
        checked = build_and_run(bin / "belay-cc", [*arguments, "-fverify-intermediate-code"], folder, SECONDS)
        findings = findings_in(checked.output)
        differences = faults.differences(name, findings)
        if not differences and not findings and checked.status == 0:
            return Verdict(Grade.PASSED)
        if not differences and findings and checked.status == FINDINGS_STATUS:
            return Verdict(Grade.TRUE_FAULT)
        if not faults.listed[name] and build_and_run(CLANG, arguments, folder, SECONDS).status != 0:
            return Verdict(Grade.SKIPPED)
        return Verdict(Grade.FAILED, "\n  ".join([*differences, str(checked)]))

    return judge_cases("torture", cases, only, judge, scratch, jobs)
