"""The product of faults, storage classes and ways to travel, and a sample that covers it."""

import itertools
import random
import zlib
from collections import defaultdict
from dataclasses import dataclass

from faults import FAULTS, Fault
from storages import STORAGES, Storage
from travels import TRAVELS, Travel


@dataclass(frozen=True)
class Case:
    fault: Fault
    writes: bool
    storage: Storage
    travel: Travel
    travels_bad: bool  # the pointer is already outside its block, or dangling, when it sets out
    level: str

    @property
    def name(self) -> str:
        access = "write" if self.writes else "read"
        state = "travels-bad" if self.travels_bad else "travels-good"
        return f"{self.fault.name}-{access}/{self.storage.name}/{self.travel.name}/{state}/{self.level[1:]}"

    @property
    def is_cxx(self) -> bool:
        return self.storage.is_cxx or self.travel.is_cxx

    def vary(self, detail: str, choices):
        """Settles a detail that is no axis of the matrix, in the same way on every run."""
        return random.Random(zlib.crc32(f"{self.name} {detail}".encode())).choice(choices)


def all_cases(levels: list[str]) -> list[Case]:
    both = (False, True)
    cases = (Case(*values) for values in itertools.product(FAULTS, both, STORAGES, TRAVELS, both, levels))
    return [case for case in cases
            if case.fault.applies_to(case.storage) and (case.storage.writable or not case.writes)]


def sample(cases: list[Case], seed: int) -> list[Case]:
    """Two cases, at different levels, for each kind of finding by each storage class by each way to travel."""
    generator = random.Random(seed)
    cells = defaultdict(lambda: defaultdict(list))
    for case in cases:
        cells[case.fault.kind, case.storage.name, case.travel.name][case.level].append(case)
    return [generator.choice(cell[level])
            for cell in cells.values() for level in generator.sample(sorted(cell), min(2, len(cell)))]
