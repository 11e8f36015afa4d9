#!/usr/bin/env python3
"""Checks each kind of fault by each storage class by each way that a pointer travels, with every mended twin.

A case is named FAULT-ACCESS/STORAGE/TRAVEL/STATE/LEVEL, as in far-jump-read/vla/memcpy/travels-bad/O2.
A pointer that `travels-bad` is outside its block or dangling when it sets out; one that `travels-good` goes wrong
after it arrives. Without --all, a seeded sample of the matching cases runs.
"""

import argparse
import contextlib
import os
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

sys.path.insert(1, str(Path(__file__).resolve().parent.parent))
from batch import batches, judge  # noqa: E402
from cases import Case, all_cases, sample  # noqa: E402
from support.toolchain import Toolchain, parse_levels  # noqa: E402


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--build", type=Path, required=True, metavar="DIR", help="Belay's build directory")
    parser.add_argument("--levels", nargs="+", default=["0,1,2,3"], help="optimisation levels (default: 0,1,2,3)")
    parser.add_argument("--only", action="append", default=[], metavar="TEXT",
                        help="only cases with this in their name; repeat it to narrow further")
    parser.add_argument("--all", action="store_true", help="run every matching case")
    parser.add_argument("--seed", type=int, default=1, help="chooses the sample (default: 1)")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="leave the sources and programs here")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)), help="programs to build at once")
    return parser


def count_failures(toolchain: Toolchain, cases: list[Case], folder: Path, jobs: int) -> int:
    """Judges the cases, and prints the failures as they come."""
    groups = batches(cases)
    stems = [folder / f"batch{number}" for number in range(len(groups))]
    failed = 0
    with ThreadPoolExecutor(jobs) as pool:
        for failures in pool.map(lambda group, stem: judge(toolchain, group, stem), groups, stems):
            failed += len(failures)
            for name, wrong in failures.items():
                print(f"FAIL {name}: {' | '.join(wrong)}", flush=True)
    return failed


def main() -> int:
    parser = make_parser()
    args = parser.parse_args()
    try:
        toolchain, levels = Toolchain(args.build), parse_levels(",".join(args.levels))
    except ValueError as error:
        parser.error(str(error))
    cases = [case for case in all_cases(levels) if all(text in case.name for text in args.only)]
    if not cases:
        parser.error(f"no case has {' and '.join(args.only)} in its name")
    if not args.all:
        cases = sample(cases, args.seed)
    if args.keep:
        args.keep.mkdir(parents=True, exist_ok=True)
    scratch = contextlib.nullcontext(args.keep) if args.keep else tempfile.TemporaryDirectory(dir=args.build)
    with scratch as folder:
        failed = count_failures(toolchain, cases, Path(folder).resolve(), args.jobs)
    print(f"{len(cases) - failed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
