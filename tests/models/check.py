"""check.py [TABLE]: holds a table of models, by default the C library's, to the system's headers and symbols.

What a line implies about types becomes static assertions, which Clang judges.
"""

import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import libc

HEADER = libc.HERE / "hidden.h"
DEFINITION = re.compile(r"sizeof\((.+)\) = (\d+)")
EFFECT = re.compile(r" (wide )?(\w+)(?:\(((?:[^()]|\([^()]*\))*)\))?(?:,|$)")
NOT_IN_GLIBC_2_36 = re.compile(r"__isoc23_\w+|(str|wcs)l(cpy|cat)|__(str|wcs)l(cpy|cat)_chk|io_submit")
MEASURED_IN_BYTES = re.compile(r"\b(void|sockaddr|cpu_set_t) \*$")
CHECKED_BY_FIRST_WORD = re.compile(r"(sigset|pthread_mutex|pthread_cond|mtx)_t \*$")

# A letter for each operand. Buffers: `r` is read and `w` written. Text: `t` is read and `u` written. Then `p` any
# pointer, `l` a list of strings, `v` struct iovec, `m` struct msghdr, `h` a handle, `i` an integer, `s` a size,
# `a` the arguments of a format, `n` a number and `f` a way to fail.
OPERANDS = {
    effect: letters
    for effects, letters in {
        "reads": "rsn",
        "takes sends": "rs",
        "polls": "pi",
        "writes fills receives opens": "ws",
        "writes_string": "us",
        "copy move copy_padded append": "uts",
        "compare_bytes compare compare_folded": "tts",
        "send_parts receive_parts": "vs",
        "send_message receive_message": "m",
        "string": "ts",
        "strings": "l",
        "number": "ti",
        "find": "tis",
        "find_in_string": "ti",
        "span span_others search search_folded": "tt",
        "copy_string": "ut",
        "copy_until": "utis",
        "prints scans": "ta",
        "prints_to": "utas",
        "uses stores": "p",
        "closes": "h",
        "within": "inn",
        "fails": "f",
        "keeps hides waits exits": "",
    }.items()
    for effect in effects.split()
}
RESULTS = {
    "negative": "SIGNED",
    "null": "POINTER",
    "zero": "INTEGER",
    "nonzero": "INTEGER",
    "minus_one": "HANDLE",
    "short": "INTEGER",
}
PRELUDE = f"""
#include "{HEADER}"
#define VALUE(T) (*(__typeof__(T)*)0)
#define TARGET(T) __typeof__(*VALUE(T))
#define CLASS(T) __builtin_classify_type(VALUE(T))
#define POINTER(T) (CLASS(T) == CLASS(void*))
#define INTEGER(T) (CLASS(T) == CLASS(int))
#define HANDLE(T) (POINTER(T) || INTEGER(T))
#define SIGNED(T) (INTEGER(T) && (T)-1 < (T)0)
#define WRITABLE(T) !__builtin_types_compatible_p(TARGET(T)*, const TARGET(T)*)
"""

Claim = tuple[str | bool, str]  # a condition, in C if it is not yet decided, and what to say if it is false


class Function:
    """One name on a line, beside its real prototype."""

    def __init__(self, parameters: list[str], prototype: libc.Prototype) -> None:
        self.named = [name for name in parameters if name != "..."]
        self.has_rest = "..." in parameters
        self.prototype = prototype
        self.types = dict(zip(self.named, prototype.parameters))

    def claims(self, effects: str) -> Iterator[Claim]:
        yield len(self.types) == len(self.named), "it has fewer parameters, or one is named twice"
        if self.has_rest:
            is_last = len(self.named) == len(self.prototype.parameters)
            yield self.prototype.is_variadic and is_last, "it has no `...` there"
        yield not EFFECT.sub("", effects) and not effects.endswith(","), "the effects cannot be read"
        for wide, effect, operands in EFFECT.findall(effects):
            yield from self.effect_claims(effect, operands.split(", ") if operands else [], 4 if wide else 1)

    def effect_claims(self, effect: str, operands: list[str], unit: int) -> Iterator[Claim]:
        letters, result = OPERANDS.get(effect), self.prototype.result
        if letters is None or len(operands) > len(letters):
            yield False, f"there is no effect `{effect}` with these operands"
            return
        if effect == "exits":
            yield not self.prototype.returns, "it may return"
        elif effect == "receives":
            yield f"INTEGER({result})", "its result is no count"
        elif effect == "opens" and not operands:
            yield f"HANDLE({result})", "its result is no descriptor or handle"
        for letter, operand in zip(letters, operands):
            if letter == "f":
                yield operand in RESULTS and f"{RESULTS[operand]}({result})", f"its result cannot be {operand}"
            elif letter == "s":
                yield from self.size_claims(operand)
            elif operand == "...":
                yield self.has_rest and letter in "ap", "`...` does not belong there"
            elif letter == "r" and len(operands) == 3:
                name, size, offset = operand.removesuffix("?"), *operands[1:]
                yield f"{offset} + {size} <= sizeof(TARGET({self.types.get(name)}))", f"`{name}` has no such part"
            elif letter != "n":
                size = "sizeof(int)" if effect == "opens" else operands[-1]
                yield from self.parameter_claims(letter, operand.removesuffix("?"), size, unit)

    def size_claims(self, size: str) -> Iterator[Claim]:
        for factor in size.split(" * "):
            if indirect := re.fullmatch(r"(int|size)_at\((\w+)\)", factor):
                target = "sizeof(int)" if indirect[1] == "int" else "sizeof(size_t)"
                yield from self.parameter_claims("r", indirect[2], target, 1)
            elif not re.fullmatch(r"\d+|sizeof\(.+\)", factor):
                yield from self.parameter_claims("i", factor, "", 1)

    def parameter_claims(self, letter: str, name: str, size: str, unit: int) -> Iterator[Claim]:
        type_ = self.types.get(name)
        if type_ is None:
            yield False, f"there is no parameter `{name}`"
        elif letter == "a":
            yield "__va_list_tag" in type_, f"`{name}` is no va_list"
        elif letter == "i":
            yield f"INTEGER({type_})", f"`{name}` is no integer"
        elif letter == "h":
            yield f"HANDLE({type_})", f"`{name}` is no descriptor or handle"
        elif "*" not in type_:
            yield False, f"`{name}` is no pointer"
        elif letter != "p":
            if letter in "wu":
                yield f"WRITABLE({type_})", f"`{name}` points to const"
            is_first_word = size == "sizeof(long)" and CHECKED_BY_FIRST_WORD.search(type_)
            if letter not in "rw" or unit != 1 or not (is_first_word or MEASURED_IN_BYTES.search(type_)):
                element = element_size(letter, size, unit, type_)
                yield f"sizeof(TARGET({type_})) == {element}", f"`{name}` does not point to elements of size {element}"


def element_size(letter: str, size: str, unit: int, type_: str) -> str:
    """The size that an operand gives to what its pointer points to."""
    if fixed := {"l": "sizeof(char *)", "v": "sizeof(struct iovec)", "m": "sizeof(struct msghdr)"}.get(letter):
        return fixed
    if letter in "rw" and (stated := re.search(r"sizeof\([^)]+\)", size)):
        return stated[0]
    return size if letter in "rw" and size.isdigit() and not type_.endswith("char *") else str(unit)


def table_claims(table: Path) -> Iterator[tuple[int, Claim]]:
    prototypes, exported = libc.prototypes(HEADER), libc.exported_functions()
    sizes: set[str] = set()
    seen: set[str] = set()
    for number, line in libc.lines_of(table):
        if definition := DEFINITION.fullmatch(line):
            sizes.add(definition[1])
            yield number, (f"sizeof({definition[1]}) == {definition[2]}", f"{definition[1]} has another size")
        elif model := libc.MODEL.fullmatch(line):
            for type_ in re.findall(r"sizeof\(([^)]+)\)", line):
                yield number, (type_ in sizes, f"no earlier line gives the size of {type_}")
            for name in model["names"].split(", "):
                claims: list[Claim] = [
                    (name not in seen, "it has a model already"),
                    (name in exported or bool(NOT_IN_GLIBC_2_36.fullmatch(name)), "the C library does not export it"),
                    (name in prototypes, "no header declares it"),
                ]
                seen.add(name)
                if name in prototypes:
                    function = Function(re.findall(r"[\w.]+", model["parameters"]), prototypes[name])
                    claims += function.claims(model["effects"])
                yield from ((number, (condition, f"{name}: {fault}")) for condition, fault in claims)
        else:
            yield number, (False, "this is neither a size nor a model")


def faults_of(table: Path) -> list[tuple[int, str]]:
    claims = [(number, condition, fault) for number, (condition, fault) in table_claims(table) if condition is not True]
    source = PRELUDE + '#line 1 "claim"\n' + "".join(f"_Static_assert({each[1] or 0});\n" for each in claims)
    clang = subprocess.run([*libc.CLANG, "-ferror-limit=0", "-"], input=source, stderr=subprocess.PIPE, text=True)
    failed = {int(line) - 1 for line in re.findall(r"^claim:(\d+):\d+: error", clang.stderr, re.MULTILINE)}
    if clang.returncode != 0 and not failed:
        sys.exit(clang.stderr)
    return [(number, fault) for index, (number, _, fault) in enumerate(claims) if index in failed]


def main() -> int:
    table = Path(sys.argv[1]) if len(sys.argv) > 1 else libc.TABLE
    faults = faults_of(table)
    for number, fault in faults:
        print(f"{table}:{number}: error: {fault}")
    print(f"{len(libc.modelled_functions(table))} functions, {len(faults)} errors")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
