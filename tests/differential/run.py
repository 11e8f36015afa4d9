#!/usr/bin/env python3
"""Checks that Belay's optimisations change no finding and no result.

A generated program has one planted fault in each function. It is built with -O0, with -O2, and with -O2 but without
each optimisation in turn. All builds must report each fault in the same words, and compute the same without it.
"""

import argparse
import contextlib
import os
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

sys.path.insert(1, str(Path(__file__).resolve().parent.parent))
from generate import Case, make_cases, source_of  # noqa: E402
from support.toolchain import Toolchain, run  # noqa: E402
from support.verdict import FIRST_LINE  # noqa: E402

OPTIMISATIONS = ("choices", "hoisting", "loops", "joining", "losses", "uses", "guards")
BUILDS = {"O0": ["-O0"], "O2": ["-O2"],
          **{f"without-{name}": ["-O2", f"-fplugin-arg-belay-without={name}"] for name in OPTIMISATIONS}}


def observe(program: Path, count: int) -> list[str]:
    """The first finding of each case, and last what the correct run printed."""
    matches = [FIRST_LINE.search(run([program, str(number)], program.parent).stderr) for number in range(count)]
    correct = run([program], program.parent)
    firsts = [match[0].replace("std::", "") if match else "nothing" for match in matches]  # inlining drops the prefix
    return [*firsts, f"{correct.stderr}status {correct.status}"]


def judge(toolchain: Toolchain, cases: list[Case], folder: Path) -> list[str]:
    folder.mkdir(parents=True, exist_ok=True)
    source = folder / "cases.cpp"
    source.write_text(source_of(cases))
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        programs = list(pool.map(lambda name: toolchain.checked_program([source], BUILDS[name], folder / name), BUILDS))
        seen = dict(zip(BUILDS, pool.map(lambda program: observe(program, len(cases)), programs)))
    wrong = [f"{program.name} has the code of O2, so it tests nothing" for program in programs[2:]
             if program.read_bytes() == programs[1].read_bytes()]
    endings = [f"[belay:{case.kind}]" for case in cases] + ["status 0"]
    for number, ending in enumerate(endings):
        reference = seen["O0"][number]
        others = [f"\n  {name}: {own[number]}" for name, own in seen.items() if own[number] != reference]
        if others or not reference.endswith(ending):
            wrong.append(f"case {number} should end in {ending}\n  O0: {reference}{''.join(others)}")
    return wrong


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--build", type=Path, required=True, metavar="DIR", help="Belay's build directory")
    parser.add_argument("--seeds", type=int, nargs="+", default=[1], help="one program for each (default: 1)")
    parser.add_argument("--cases", type=int, default=60, help="functions in each program (default: 60)")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="leave the sources and programs here")
    args = parser.parse_args()
    failed = 0
    with contextlib.nullcontext(args.keep) if args.keep else tempfile.TemporaryDirectory(dir=args.build) as folder:
        for seed in args.seeds:
            for wrong in judge(Toolchain(args.build), make_cases(seed, args.cases), Path(folder).resolve() / str(seed)):
                print(f"FAIL seed {seed}: {wrong}", flush=True)
                failed += 1
    print(f"{len(args.seeds) * (args.cases + 1) - failed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
