"""Measures real programs under Belay, plain Clang, ASan, MSan and Valgrind."""

import argparse
import json
import sys
import tempfile
from pathlib import Path

from .catalog import CHECKERS, EXTREMES, PLAIN, PROGRAMS, WORKLOADS
from .measure import measure
from .tables import hardware, print_tables


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("--bin", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--checkers", nargs="+", choices=[checker.name for checker in CHECKERS], help="default: all")
    parser.add_argument("--workloads", nargs="+", choices=[load.name for load in WORKLOADS],
                        help="default: the nine programs")
    parser.add_argument("--extremes", action="store_true",
                        help="measure -O0 builds, start-up, the allocator and a repeated finding instead")
    parser.add_argument("--runs", type=int, default=3, help="take the median of this many runs (default: 3)")
    parser.add_argument("--json", type=Path, help="also write the figures to this file")
    args = parser.parse_args()
    if args.runs < 1:
        parser.error("--runs takes a number from 1 up")
    checkers = [checker for checker in CHECKERS
                if checker == PLAIN or not args.checkers or checker.name in args.checkers]
    workloads = ([load for load in WORKLOADS if load.name in args.workloads] if args.workloads
                 else EXTREMES if args.extremes else PROGRAMS)

    with tempfile.TemporaryDirectory(prefix="belay-bench-") as scratch:
        results = {load.name: measure(load, checkers, args.runs, args.bin.resolve(), Path(scratch))
                   for load in workloads}
    print_tables(results, [checker.name for checker in checkers])
    if args.json:
        args.json.write_text(json.dumps({"hardware": hardware(), "results": results}, indent=1) + "\n")
    if any(checker.is_belay and checker.name not in row for checker in checkers for row in results.values()):
        print("a workload did not run cleanly under Belay", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
