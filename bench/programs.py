"""Builds a workload under a checker. Every benchmark builds afresh, so that nothing stale is timed."""

import os
import resource
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from .catalog import DRIVERS, Checker, Workload
from .sources import call, source_tree

FLAGS = ["-O2", "-gdwarf-4", "-w"]  # Valgrind 3.19 cannot read Clang's DWARF 5


@dataclass(frozen=True)
class Program:
    path: Path
    build_seconds: float  # of CPU time
    stripped_bytes: int


def source_files(workload: Workload, tree: Path) -> list[Path]:
    files = [path for pattern in workload.sources.split() for path in sorted(tree.glob(pattern))
             if not any(path.match(unwanted) for unwanted in workload.exclude.split())]
    return [*files, DRIVERS / workload.driver] if workload.driver else files


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def build(workload: Workload, checker: Checker, belay_bin: Path, folder: Path) -> Program:
    tree = source_tree(workload)
    files = source_files(workload, tree)
    c, cxx = (belay_bin / "belay-cc", belay_bin / "belay-c++") if checker.is_belay else ("clang-22", "clang++-22")

    def compiler(*sources: Path) -> list[str]:
        return [str(c if all(source.suffix == ".c" for source in sources) else cxx), *FLAGS, *checker.flags,
                *(checker.flags_to_go_on if workload.is_faulty else ())]

    folder.mkdir(parents=True)
    objects = [str(folder / f"{number}.o") for number in range(len(files))]
    program, stripped = folder / workload.name, folder / "stripped"

    def compile_file(source: Path, target: str) -> None:
        call([*compiler(source), *workload.flags.split(), "-c", str(source), "-o", target], tree)

    started = children_seconds()
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        list(pool.map(compile_file, files, objects))
    call([*compiler(*files), *objects, "-o", str(program), "-lm", "-pthread"], folder)
    seconds = children_seconds() - started
    call(["strip", str(program), "-o", str(stripped)], folder)
    return Program(program, seconds, stripped.stat().st_size)
