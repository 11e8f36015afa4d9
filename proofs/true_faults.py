"""The lists of true faults in other people's code, and the comparison of a run's findings with them."""

import sys
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from .process import Finding


class TrueFaults:
    """Each line of a list is `CASE[,CASE] | FILE | KIND | REASON`."""

    def __init__(self, name: str, cases: Iterable[str]) -> None:
        self.listed: dict[str, set[tuple[str, str]]] = defaultdict(set)
        path = Path(__file__).with_name(name)
        known = set(cases)
        for number, line in enumerate(path.read_text().splitlines(), 1):
            if not line or line.startswith("#"):
                continue
            fields = [field.strip() for field in line.split("|", 3)]
            if len(fields) < 4 or not all(fields):
                sys.exit(f"{path}:{number}: expected CASE[,CASE] | FILE | KIND | REASON")
            for case in fields[0].split(","):
                if case not in known:
                    sys.exit(f"{path}:{number}: no case is called {case}")
                self.listed[case].add((fields[1], fields[2]))

    def differences(self, case: str, findings: list[Finding]) -> list[str]:
        """The findings that are not listed, and the entries that nothing has found."""
        listed = self.listed[case]
        unlisted = {each.headline for each in findings if (each.file, each.kind) not in listed}
        stale = listed - {(each.file, each.kind) for each in findings}
        return [*(f"not listed: {headline}" for headline in sorted(unlisted)),
                *(f"listed, but not found: {kind} in {file}" for file, kind in sorted(stale))]
