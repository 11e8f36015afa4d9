"""What goes wrong. Each fault writes `run_$id`, faulty or mended, with the pieces that a `Writer` supplies."""

from collections.abc import Callable
from dataclasses import dataclass

from storages import Storage


@dataclass(frozen=True)
class Fault:
    name: str
    kind: str
    applies_to: Callable[[Storage], bool]
    write: Callable


def _miss(writer, blocks, outside: str, inside: str, way_back: str, prepare: str = "") -> None:
    """The faulty access is at offset `outside`. A pointer that travels there is mended by indexing it `way_back`."""
    block = blocks[0]
    if writer.case.travels_bad:
        start, index = f"{block.address} + {writer.number(outside)}", way_back if writer.mended else "0"
    else:
        start, index = block.address, inside if writer.mended else outside
    journey = writer.travel(start, lambda pointer: writer.access(pointer, index))
    releases = "".join(each.release(each.address) for each in blocks)
    writer.entry(writer.owner(blocks, "".join(each.setup for each in blocks) + prepare + journey + releases) + ";")


def overflow(writer) -> None:
    _miss(writer, [writer.block()], f"{writer.size}", f"{writer.size - 1}", "-1")


def underflow(writer) -> None:
    _miss(writer, [writer.block()], "-1", "0", "1")


def far_jump(writer) -> None:
    block, neighbour = writer.block(), writer.block()
    prepare = f"jump = (intptr_t){neighbour.address} - (intptr_t){block.address} + {writer.size // 2};"
    _miss(writer, [block, neighbour], "jump", "0", "-jump", prepare)


def use_after_free(writer) -> None:
    block = writer.block()

    def arrive(pointer: str) -> str:
        use = block.churn() + writer.access(pointer, f"{writer.size - 1}") + block.release("successor")
        if writer.mended:
            return use + block.release(pointer)
        return use if writer.case.travels_bad else block.release(pointer) + use

    early = block.release(block.address) if writer.case.travels_bad and not writer.mended else ""
    writer.entry(writer.owner([block], block.setup + early + writer.travel(block.address, arrive)) + ";")


def _around_death(writer, block, survivor: str) -> tuple[str, str]:
    """The statements before and after a local's death, which are linked by the variable `survivor`."""
    def access(pointer: str) -> str:
        return writer.access(pointer, f"{writer.size - 1}")

    if writer.case.travels_bad:
        return f"{block.setup} {survivor} = {block.address};", writer.travel(survivor, access)
    before = block.setup + writer.travel(block.address, lambda pointer: f"kept = {pointer};")
    return f"{before} {survivor} = kept;", access(survivor)


def ended_scope(writer) -> None:
    block = writer.block()
    before, after = _around_death(writer, block, "stale")
    body = f"{{ {before} {after} }}" if writer.mended else f"{{ {before} }} {after}"
    writer.entry(writer.owner([block], f"char *stale; {body}") + ";")


def reused_frame(writer) -> None:
    block = writer.block()
    before, after = _around_death(writer, block, "stale")
    later = f"later_{writer.id}"
    writer.define(f"NOINLINE static void {later}(char *stale) {{ char cover[8192] = {{0}}; escape(cover); {after} }}")
    if writer.mended:
        writer.entry(writer.owner([block], f"char *stale; {before} {later}(stale);") + ";")
    else:
        writer.entry(f"{later}({writer.owner([block], f'char *stale; {before} return stale;', 'char *')});")


FAULTS = [
    Fault("overflow", "out-of-bounds", lambda storage: True, overflow),
    Fault("underflow", "out-of-bounds", lambda storage: True, underflow),
    Fault("far-jump", "out-of-bounds", lambda storage: True, far_jump),
    Fault("freed", "use-after-free", lambda storage: bool(storage.release), use_after_free),
    Fault("ended-scope", "use-after-scope", lambda storage: storage.dies_with == "scope", ended_scope),
    Fault("reused-frame", "use-after-scope", lambda storage: bool(storage.dies_with), reused_frame),
]
