"""Runs a workload under each checker in turn, round after round, so that ratios hold on a noisy machine."""

import hashlib
import os
import re
import statistics
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from .catalog import DRIVERS, PLAIN, SQLITE, Checker, Workload
from .programs import Program, build
from .sources import source_tree

TIME_LIMIT_SECONDS = 600
MIB = 1 << 20

Figures = dict[str, float]  # by the keys of FIGURES
FIGURES = {"cpu": "CPU time (s)", "memory": "Peak memory (MiB)", "build": "Build CPU time (s)",
           "size": "Stripped size (MiB)"}


@dataclass(frozen=True)
class Run:
    seconds: float
    peak_bytes: int
    output_hash: str
    complaint: str  # empty where the run was clean


def run(workload: Workload, checker: Checker, program: Program) -> Run:
    text = source_tree(SQLITE) / "sqlite3.c" if "{text}" in workload.arguments else None
    arguments = [word.format(drivers=DRIVERS, text=text) for word in workload.arguments.split()]
    usage = program.path.with_name("usage")
    command = [*checker.launcher, str(program.path), *arguments]
    if workload.starts > 1:
        command = ["sh", "-ec", f'for _ in $(seq {workload.starts}); do "$@"; done', "sh", *command]
    going_on = {"ASAN_OPTIONS": "halt_on_error=0"} if workload.is_faulty else {}
    # A direct child of this process would start with Python's memory as its peak.
    done = subprocess.run(["/usr/bin/time", "-q", "-f", "%U %S %M", "-o", str(usage), "timeout",
                           str(TIME_LIMIT_SECONDS), *command],
                          cwd=usage.parent, capture_output=True, env=os.environ | going_on)
    user, system, peak_kib = usage.read_text().split()
    output = re.sub(rb" +\d+\.\d{3}s\n", b"\n", done.stdout)  # speedtest1 prints its own timings
    said = done.stderr.decode(errors="replace").strip().partition("\n")[0]
    is_as_expected = (bool(done.stderr) == (checker != PLAIN) if workload.is_faulty
                      else not done.returncode and not done.stderr)
    return Run(float(user) + float(system), int(peak_kib) * 1024, hashlib.sha256(output).hexdigest(),
               "" if is_as_expected else f"exit status {done.returncode}: {said}")


def measure(workload: Workload, checkers: list[Checker], rounds: int, belay_bin: Path,
            scratch: Path) -> dict[str, Figures]:
    """Medians by checker, without those whose runs were not clean. `checkers` includes the plain build."""
    programs: dict[Checker, Program] = {}
    for checker in checkers:
        print(f"{workload.name}: building for {checker.name}", file=sys.stderr)
        programs[checker] = (programs[PLAIN] if checker.launcher
                             else build(workload, checker, belay_bin, scratch / workload.name / checker.name))
    print(f"{workload.name}: running", file=sys.stderr)
    runs = [{checker: run(workload, checker, programs[checker]) for checker in checkers} for _ in range(rounds)]

    results = {}
    for checker, program in programs.items():
        own = [turn[checker] for turn in runs]
        complaints = [one.complaint for one in own if one.complaint]
        complaints += ["its output is not the plain build's" for one in own
                       if one.output_hash != runs[0][PLAIN].output_hash]
        if complaints:
            print(f"{workload.name} under {checker.name}: {complaints[0]}", file=sys.stderr)
            continue
        results[checker.name] = {"cpu": statistics.median(one.seconds for one in own),
                                 "memory": statistics.median(one.peak_bytes for one in own) / MIB,
                                 "build": program.build_seconds, "size": program.stripped_bytes / MIB}
    return results
