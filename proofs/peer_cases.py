"""Builds and runs the test programs of another checker, and holds Belay's findings to the faults that it reports."""

import os
import re
import shlex
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from fnmatch import fnmatch
from pathlib import Path

from .process import HEADLINE, Outcome, execute

SECONDS = 120
BAD_ADDRESS = "out-of-bounds use-after-free use-after-scope null-dereference wild-pointer"
REQUESTS = ("-D_GNU_SOURCE", "-include", str(Path(__file__).with_name("peer_requests.h")))
# The C library opens sockets of its own to look up hosts, interfaces and users, and to write to the system's log.
UNSAFE = {
    "may open a socket": re.compile(
        r"\b(socket|socketpair|syslog|initgroups|get(pw|gr)(nam|uid|gid|ent|ouplist)\w*) *\(|_socket"
        r"|<(sys/socket|netdb|ifaddrs|net/if|rpc/\w+)\.h>"),
    "needs root or changes the system": re.compile(
        r"\b(chroot|unshare|mount|klogctl|(shm|sem|msg)get|(shm|sem|mq)_open|[lf]?setxattr) *\(|/dev/snd"),
}

Command = tuple[str, ...]


@dataclass(frozen=True)
class Fault:
    kinds: frozenset[str]  # a finding of any of these fits
    place: str = ""  # `file:line`, which the finding must name


@dataclass(frozen=True)
class Case:
    name: str
    builds: tuple[Command, ...]
    command: Command
    faults: tuple[Fault, ...]  # none where the peer is silent
    checks_leaks: bool


@dataclass
class Test:
    name: str
    aside: str = ""  # the rule that sets it aside
    cases: list[Case] = field(default_factory=list)


@dataclass(frozen=True)
class Verdict:
    name: str
    is_fault: bool
    problem: str  # empty where Belay agrees with the peer


def read(path: Path) -> str:
    return path.read_text(errors="replace")


def with_includes(sources: Iterable[Path]) -> str:
    """The text of these files, and of the sources that they include from beside them."""
    texts = []
    for source in sources:
        texts.append(read(source))
        included = (source.parent / name for name in re.findall(r'#\s*include "(.+\.(?:c|cpp))"', texts[-1]))
        texts.append(with_includes(path for path in included if path.is_file()))
    return "\n".join(texts)


def first_rule(rules: dict[str, re.Pattern[str]], text: str) -> str:
    return next((rule for rule, pattern in rules.items() if pattern.search(text)), "")


def verdicts(case: Case, ran: Outcome) -> Iterator[Verdict]:
    status, headlines = ran.status, list(HEADLINE.finditer(ran.output))
    ends = [*(headline.start() for headline in headlines[1:]), len(ran.output)]
    findings = [(headline["kind"], ran.output[headline.start():end]) for headline, end in zip(headlines, ends)]
    ending = "ran out of time" if status is None else f"ended with status {status}"
    outcome = f"{ending} and reported {', '.join(sorted({kind for kind, _ in findings})) or 'nothing'}"
    if not case.faults:
        yield Verdict(case.name, False, outcome if findings or status != 0 else "")
    for place in dict.fromkeys(fault.place for fault in case.faults):
        there = {kind for kind, text in findings if status is not None and re.search(rf"\b{re.escape(place)}\b", text)}
        missed = [fault.kinds for fault in case.faults if fault.place == place and not fault.kinds & there]
        problem = f"wants {' or '.join(sorted(missed[0]))}; {outcome}" if missed else ""
        yield Verdict(f"{case.name} {place}".strip(), True, problem)


def try_test(test: Test, bin: Path, scratch: Path) -> list[Verdict]:
    """Runs a test's cases in a folder of its own. Cases in a row that are built alike share the build."""
    folder = scratch / test.name
    folder.mkdir(parents=True, exist_ok=True)
    variables = {"PATH": f"{bin}:{os.environ['PATH']}", "NO_COLOR": "1"}
    results: list[Verdict] = []
    built: tuple[Command, ...] = ()
    for number, case in enumerate(test.cases):
        steps = (execute(build, folder, SECONDS, variables) for build in case.builds if case.builds != built)
        if outcome := next((step for step in steps if step.status != 0), None):
            errors = [line for line in outcome.output.splitlines() if re.search("error|undefined", line)]
            results.append(Verdict(case.name, bool(case.faults), f"does not build: {''.join(errors[:1])}"))
            built = ()
        else:
            options = {} if case.checks_leaks else {"BELAY_OPTIONS": "disable=leak"}
            outcome = execute(case.command, folder, SECONDS, variables | options)
            results += verdicts(case, outcome)
            built = case.builds
        commands = "".join(f"$ {shlex.join(command)}\n" for command in (*case.builds, case.command))
        (folder / f"{number}.log").write_text(f"{case.name}\n{commands}{outcome.output}")
    return results


def read_exceptions(path: Path) -> dict[str, str]:
    """Maps names to reasons. In the file, a reason starts in the first column and its names are indented below it."""
    exceptions, reason = {}, ""
    for line in read(path).splitlines():
        if line.startswith(" "):
            exceptions[line.strip()] = reason
        elif line and not line.startswith("#"):
            reason = line
    return exceptions


def counts(results: list[Verdict]) -> str:
    tally = Counter((verdict.is_fault, not verdict.problem) for verdict in results)
    return (f"{tally[True, True]} of {tally[True, True] + tally[True, False]} faults reported, "
            f"{tally[False, True]} of {tally[False, True] + tally[False, False]} silent runs silent")


def prove(suite: str, tests: list[Test], bin: Path, scratch: Path, jobs: int, only: Sequence[str]) -> bool:
    """True if the verdicts that differ from the peer's are exactly those that SUITE.exceptions lists."""
    exceptions = read_exceptions(Path(__file__).with_name(f"{suite}.exceptions"))
    chosen = [test for test in tests if not only or any(fnmatch(test.name, pattern) for pattern in only)]
    results: list[Verdict] = []
    failures = 0
    with ThreadPoolExecutor(jobs) as pool, (scratch / "verdicts.tsv").open("w") as table:
        for batch in pool.map(lambda test: try_test(test, bin, scratch), [test for test in chosen if not test.aside]):
            results += batch
            for verdict in batch:
                print(verdict.name, "fault" if verdict.is_fault else "silent", verdict.problem, sep="\t", file=table)
                if bool(verdict.problem) != (verdict.name in exceptions):
                    failures += 1
                    print(f"{suite}: {verdict.name}: {verdict.problem or 'passes, but is listed'}", flush=True)
    if not only:
        for name in sorted(exceptions.keys() - {verdict.name for verdict in results}):
            failures += 1
            print(f"{suite}: {name}: is listed, but does not exist")
    aside = Counter(test.aside for test in chosen if test.aside)
    for rule, count in aside.most_common():
        print(f"{suite}: set aside {count}: {rule}")
    print(f"{suite}: {counts(results)}, in {len(chosen) - aside.total()} tests; {aside.total()} set aside; "
          f"{sum(verdict.name in exceptions for verdict in results)} listed exceptions; {failures} failures")
    return bool(results) and not failures
