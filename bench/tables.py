"""Prints the results, with the machine that they come from."""

import os
import platform
import re
import statistics
from pathlib import Path

from .catalog import ASAN, PLAIN
from .measure import FIGURES, Figures

Results = dict[str, dict[str, Figures]]  # by workload, then by checker


def hardware() -> str:
    model = re.search(r"^model name\s*: (.*)$", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / (1 << 30)
    return (f"{model[1] if model else platform.machine()}, {len(os.sched_getaffinity(0))} cores, {memory:.0f} GiB, "
            f"Linux {platform.release()}")


def mean_ratio(results: Results, figure: str, checker: str, base: str) -> float | None:
    if not all(checker in row and base in row for row in results.values()):
        return None
    return statistics.geometric_mean(max(row[checker][figure], 0.01) / max(row[base][figure], 0.01)
                                     for row in results.values())


def print_tables(results: Results, checkers: list[str]) -> None:
    bases = [base.name for base in (PLAIN, ASAN) if base.name in checkers]
    print(f"Measured on {hardware()}")
    for figure, title in FIGURES.items():
        print(f"\n{title:20}" + "".join(f"{name:>14}" for name in [*results, *(f"/ {base}" for base in bases)]))
        for checker in checkers:
            values = [row[checker][figure] if checker in row else None for row in results.values()]
            values += [mean_ratio(results, figure, checker, base) for base in bases]
            print(f"{checker:20}" + "".join(f"{'-':>14}" if value is None else f"{value:14.2f}" for value in values))
    print("\n/ : the geometric mean of the ratios to that build"
          "\n- : the run reported an error, failed, or printed something else than the plain build")
