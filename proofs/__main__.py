"""Runs other people's test programs under Belay. docs/proofs.md describes the suites."""

import argparse
import importlib
import inspect
import pkgutil
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path


def find_suites() -> dict[str, Callable[..., bool]]:
    """A suite is a module here with `run(bin, scratch, jobs) -> bool`. A further parameter, `only`, takes --only."""
    suites = {}
    for module in pkgutil.iter_modules([str(Path(__file__).parent)]):
        if not module.name.startswith("_"):
            run = getattr(importlib.import_module(f"{__package__}.{module.name}"), "run", None)
            if inspect.isfunction(run) and list(inspect.signature(run).parameters)[:3] == ["bin", "scratch", "jobs"]:
                suites[module.name] = run
    return suites


def main() -> int:
    suites = find_suites()
    parser = argparse.ArgumentParser(prog="scripts/prove", description=__doc__, allow_abbrev=False)
    parser.add_argument("suites", nargs="+", choices=suites, metavar="SUITE", help=", ".join(suites))
    parser.add_argument("--bin", type=Path, required=True, metavar="DIR",
                        help="take belay-cc and belay-c++ from this folder, and do not build Belay")
    parser.add_argument("--only", nargs="+", default=[], metavar="GLOB", help="run only the cases with such a name")
    parser.add_argument("--jobs", type=int, default=1, help="run this many cases or compilers at once (default: 1)")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="work in this folder, and leave what failed there")
    args = parser.parse_args()
    if args.jobs < 1:
        parser.error("--jobs takes a number from 1 up")
    if not (args.bin / "belay-cc").is_file():
        parser.error(f"there is no belay-cc in {args.bin}")
    selection = {"only": args.only} if args.only else {}
    for name in args.suites:
        if selection and "only" not in inspect.signature(suites[name]).parameters:
            parser.error(f"the suite {name} takes no --only")

    passed = True
    with tempfile.TemporaryDirectory(prefix="belay-proofs-") as temporary:
        for name in args.suites:
            scratch = (args.keep or Path(temporary)).resolve() / name
            scratch.mkdir(parents=True, exist_ok=True)
            passed &= suites[name](args.bin.resolve(), scratch, args.jobs, **selection)
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
