"""What the system says about its C library, and what a table of models says."""

import json
import re
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
TABLE = HERE.parents[1] / "src" / "abi" / "libc.models"
CLANG = ["clang-22", "-x", "c", "-fsyntax-only", "-w", "-O2", "-D_GNU_SOURCE", "-D_FORTIFY_SOURCE=2"]
MODEL = re.compile(r"(?P<names>\w+(?:, \w+)*)\((?P<parameters>[\w, .]*)\):(?P<effects>.*)")


@dataclass(frozen=True)
class Prototype:
    """The types are spelt in C, with any outermost typedef resolved in those of the parameters."""

    result: str
    parameters: list[str]
    is_variadic: bool
    returns: bool

    def may_take_pointer(self) -> bool:
        return self.is_variadic or any("*" in parameter for parameter in self.parameters)


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, errors="replace").stdout


def spelling(type_: dict[str, str]) -> str:
    text = re.sub(r" ?\b(_Nonnull|_Nullable|restrict)\b", "", type_.get("desugaredQualType", type_["qualType"]))
    # glibc takes socket addresses as transparent unions of pointers.
    text = re.sub(r"(union )?__CONST_SOCKADDR_ARG", "const struct sockaddr *", text)
    return re.sub(r"(union )?__SOCKADDR_ARG", "struct sockaddr *", text)


def prototypes(header: Path) -> dict[str, Prototype]:
    """The functions that the header declares, by symbol and by their name in C."""
    by_name, by_symbol = {}, {}
    for node in json.loads(output_of(*CLANG, "-Xclang", "-ast-dump=json", header))["inner"]:
        if node["kind"] != "FunctionDecl":
            continue
        whole = spelling(node["type"])
        parameters = [spelling(each["type"]) for each in node.get("inner", []) if each["kind"] == "ParmVarDecl"]
        prototype = Prototype(whole.partition("(")[0], parameters, "variadic" in node, "noreturn" not in whole)
        by_name[node["name"].removeprefix("__builtin_")] = by_symbol[node["mangledName"]] = prototype
    return by_name | by_symbol


def functions_defined_by(library: str | Path) -> set[str]:
    return set(re.findall(r" [TWi] (\w+)", output_of("nm", "--dynamic", "--defined-only", library)))


def exported_functions() -> set[str]:
    libraries = [output_of(CLANG[0], f"-print-file-name={name}").strip() for name in ("libc.so.6", "libm.so.6")]
    return {name for library in libraries for name in functions_defined_by(library)}


def lines_of(table: Path) -> Iterator[tuple[int, str]]:
    """The lines that say something, without their comments. Those that commas join have the number of the first."""
    start, parts = 0, []
    for number, line in enumerate(table.read_text().splitlines(), 1):
        if text := line.partition("#")[0].strip():
            start = start or number
            parts.append(text)
            if not text.endswith(","):
                yield start, " ".join(parts)
                start, parts = 0, []
    if parts:
        yield start, " ".join(parts)


def modelled_functions(table: Path) -> set[str]:
    return {name for _, line in lines_of(table) if (model := MODEL.match(line)) for name in model["names"].split(", ")}
