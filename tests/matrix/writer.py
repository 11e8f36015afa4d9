"""Turns cases into the two source files of a program that runs the cases whose numbers are its arguments."""

from collections.abc import Callable
from pathlib import Path
from string import Template

from cases import Case
from storages import Storage

PRELUDE = Path(__file__).resolve().with_name("prelude.h")


class Block:
    """A storage class's templates, filled in for one block."""

    def __init__(self, storage: Storage, name: str, size: int):
        self.storage = storage
        self.values = {"name": name, "size": size, "text": name.ljust(size - 1, ".")}
        self.setup = self.fill(storage.setup)
        self.address = self.fill(storage.address)

    def fill(self, template: str, **more: str) -> str:
        return Template(template).substitute(self.values, **more)

    def release(self, pointer: str) -> str:
        return self.fill(self.storage.release, pointer=pointer)

    def churn(self) -> str:
        """Invites the allocator to use a freed block's address again, and leaves `successor` allocated."""
        allocate = self.fill(self.storage.allocate)
        return (f"for (long round = churn_rounds({self.values['size']}); round > 0; round--)"
                f" {{ successor = {allocate}; {self.release('successor')} }} successor = {allocate};")


class Writer:
    """Collects the definitions of one case, or of its mended twin."""

    def __init__(self, case: Case, number: int, mended: bool):
        self.case, self.id, self.mended = case, number, mended
        self.size = case.vary("size", case.storage.sizes)
        self.helper = case.vary("inlining", ("static", "NOINLINE static"))
        self.here, self.elsewhere = [f"// {case.name}"], []
        self.block_count = 0
        case.fault.write(self)

    def define(self, text: str) -> None:
        self.here.append(text)

    def block(self) -> Block:
        self.block_count += 1
        block = Block(self.case.storage, f"block{self.block_count}_{self.id}", self.size)
        self.define(block.fill(block.storage.top))
        self.elsewhere.append(block.fill(block.storage.elsewhere))
        return block

    def number(self, value: str) -> str:
        """An offset that the optimiser may or may not know."""
        return self.case.vary("offset", ("({})", "opaque({})")).format(value)

    def access(self, pointer: str, index: str) -> str:
        element = f"{pointer}[{self.number(index)}]"
        statement = f"{element} = 2;" if self.case.writes else f"sink = {element};"
        if self.mended:
            return f"\n  {statement}\n"
        mark = f"// expect: {self.case.fault.kind} in case {self.id}"
        # What a faulty write does to the program's own data is not defined, so nothing relies on that data afterwards.
        return f"\n  {statement}  {mark}\n" + ("exit(0);" if self.case.writes else "")

    def travel(self, start: str, arrive: Callable[[str], str]) -> str:
        """Statements that send the pointer `start` to the statements that `arrive` makes for its new name."""
        travel = self.case.travel
        values = {"id": self.id, "from": start, "helper": self.helper}
        values["arrive"] = arrive(Template(travel.arrives_as).substitute(values))
        self.define(Template(travel.top).substitute(values))
        self.elsewhere.append(Template(travel.elsewhere).substitute(values))
        return f"\n  {{ {Template(travel.body).substitute(values)} }}\n"

    def owner(self, blocks: list[Block], body: str, result: str = "void") -> str:
        """Defines the function that the blocks belong to, and returns a call of it."""
        passed = [block for block in blocks if block.storage.parameter]
        parameters = ", ".join(block.fill(block.storage.parameter) for block in passed) or "void"
        helper = self.case.vary("owner", ("static", "NOINLINE static"))
        self.define(f"{helper} {result} owner_{self.id}({parameters}) {{\n  {body} }}")
        return f"owner_{self.id}({', '.join(block.fill(block.storage.argument) for block in passed)})"

    def entry(self, body: str) -> None:
        self.define(f"static void run_{self.id}(void) {{ {body} }}")


def write_program(cases: list[Case], mended: bool, stem: Path) -> list[Path]:
    writers = [Writer(case, number, mended) for number, case in enumerate(cases)]
    entries = ", ".join(f"run_{writer.id}" for writer in writers)
    here = ["#define MATRIX_MAIN", f'#include "{PRELUDE}"', *(text for writer in writers for text in writer.here),
            f"void (*const entries[])(void) = {{{entries}}};"]
    elsewhere = [f'#include "{PRELUDE}"', *(text for writer in writers for text in writer.elsewhere)]
    suffix = ".cpp" if any(case.is_cxx for case in cases) else ".c"
    sources = [stem.with_name(stem.name + suffix), stem.with_name(f"{stem.name}-other{suffix}")]
    for source, texts in zip(sources, (here, elsewhere)):
        source.write_text("".join(f"{text}\n" for text in texts if text))
    return sources
