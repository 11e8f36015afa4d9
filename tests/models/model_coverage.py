"""Of the C library's functions that take a pointer and that many installed programs import, how many have a model."""

import argparse
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import libc

REQUIRED_PERCENT = 95
FOLDERS = [Path("/usr/bin"), Path("/usr/sbin"), Path("/usr/libexec")]


def is_elf(path: Path) -> bool:
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return file.read(4) == b"\x7fELF"
    except OSError:
        return False


def imports_by_program(folders: list[Path]) -> list[set[str]]:
    """What each dynamically linked executable imports. Links to one file count once."""
    paths = [path for folder in folders for path in folder.rglob("*") if is_elf(path)]
    programs = []
    for path in {(path.stat().st_dev, path.stat().st_ino): path for path in paths}.values():
        listing = libc.output_of("readelf", "--wide", "--program-headers", "--dyn-syms", path)
        if re.search(r"^ +INTERP ", listing, re.MULTILINE):
            programs.append(set(re.findall(r" UND (\w+)", listing)))
    return programs


def report(runtime: Path, table: Path, folders: list[Path], least: int) -> int:
    defined, modelled = libc.functions_defined_by(runtime), libc.modelled_functions(table)
    prototypes, exported = libc.prototypes(libc.HERE / "libc.h"), libc.exported_functions()
    programs = imports_by_program(folders)
    importers = Counter(name for imports in programs for name in imports & exported)
    wanted = {
        name
        for name, count in importers.items()
        if count >= least and (name not in prototypes or prototypes[name].may_take_pointer())
    }
    if not wanted:
        print(f"No function that takes a pointer is imported by {least} or more programs", file=sys.stderr)
        return 2
    in_runtime, missing = (wanted - modelled) & defined, wanted - modelled - defined
    percent = 100 * (len(wanted) - len(missing)) / len(wanted)
    print(f"{len(wanted)} functions may take a pointer and are imported by {least} or more of {len(programs)} programs")
    print(f"{len(wanted & modelled)} have a model, of {len(modelled)} in the table")
    print(f"{len(in_runtime)} more are defined by the runtime:", *sorted(in_runtime))
    print(f"{len(missing)} have neither")
    for name in sorted(missing, key=lambda name: (-importers[name], name)):
        print(f"  {name}: imported by {importers[name]}{'' if name in prototypes else ', no prototype'}")
    print(f"Coverage: {percent:.1f}% ({REQUIRED_PERCENT}% required)")
    return 0 if percent >= REQUIRED_PERCENT else 1


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/model-coverage", description=__doc__, allow_abbrev=False)
    parser.add_argument("--runtime", type=Path, required=True, help="a libbelay_rt.so; the script builds one otherwise")
    parser.add_argument("--table", type=Path, default=libc.TABLE, help="the models (default: src/abi/libc.models)")
    parser.add_argument("--importers", type=int, default=20, help="how many programs count as many (default: 20)")
    parser.add_argument("folders", type=Path, nargs="*", default=FOLDERS, help="default: /usr/{bin,sbin,libexec}")
    options = parser.parse_args()
    try:
        return report(options.runtime, options.table, options.folders, options.importers)
    except (OSError, subprocess.CalledProcessError) as error:
        print(f"{parser.prog}: {error}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
