"""Valgrind's Memcheck tests: each error in a test's expected output needs a finding that names the same line."""

import re
import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path

from bench.sources import debian_source

from .peer_cases import (BAD_ADDRESS, REQUESTS, UNSAFE, Case, Command, Fault, Test, first_rule, prove, read,
                         with_includes)

FOLDERS = (".", "linux", "amd64", "amd64-linux")
KINDS = {
    r"Invalid (read|write)|Jump to the invalid": BAD_ADDRESS,
    r"Syscall param .* unaddressable": f"{BAD_ADDRESS} bad-argument",
    r"Unaddressable byte": BAD_ADDRESS,
    r"Conditional jump|Use of uninit|Syscall param .* uninit|Uninitialised byte": "uninitialized",
    r"Invalid free": "invalid-free double-free",
    r"Mismatched free": "alloc-mismatch",
    r"Source and destination overlap|Argument .* fishy": "bad-argument",
    r".* definitely lost in": "leak",
}
TRANSLATED = r"VALGRIND_(MAKE_MEM_|CHECK_\w+_IS_DEFINED)"  # by peer_requests.h
SOURCE_RULES = {
    **UNSAFE,
    # A test works as well without the requests that search for leaks, print, or announce a stack.
    "uses a client request that has no counterpart, or Valgrind's wrappers or internals": re.compile(
        rf"(?!{TRANSLATED})\bVALGRIND_(?!DO_\w*LEAK_CHECK|COUNT_LEAK|PRINTF|STACK_)[A-Z]|I_WRAP_|pub_core_|m_libcbase"),
}
VGTEST_RULES = {
    "tests an option of Valgrind's": re.compile(
        r"--(suppressions|xml|soname-synonyms|ignore-range|log-fd|malloc-fill|exit-on-first|child-silent"
        r"|main-stacksize)"),
    "needs a certain processor": re.compile("x86_amd64_features"),
}
FEATURES = """GETPAGESIZE MALLINFO RAWMEMCHR SYS_PRCTL_H STRUCT_STATX_IN_SYS_STAT_H SYS_EPOLL_H SYS_EVENTFD_H SYS_POLL_H
    SYS_SIGNALFD_H SIGNALFD EVENTFD EVENTFD_READ PPOLL UTIMENSAT EPOLL_CREATE EPOLL_PWAIT SYS_SIGNAL_H SYS_SYSCALL_H
    SYS_TIME_H SYS_TYPES_H CLOCK_GETTIME CLOCK_MONOTONIC PTHREAD_SETNAME_NP""".split()
# Valgrind's own build gives every test -fno-builtin, and is older than the errors that Clang makes of old C.
FLAGS = ("-w", "-fno-builtin", "-D_GNU_SOURCE", "-DVGO_linux", "-DVGA_amd64", "-DVGP_amd64_linux", "-pthread",
         "-Wno-implicit-function-declaration", "-Wno-implicit-int", "-Wno-int-conversion",
         "-Wno-incompatible-pointer-types")
LIBRARIES = {"dlclose_leak": "dlclose_leak_so", "varinfo5": "varinfo5so", "wrapmalloc": "wrapmallocso"}


def faults(expected: str, source: Path) -> Iterator[Fault]:
    """Each error, at the innermost line of the test's own that its stack has."""
    for headline, stack in re.findall(r"^(\S.*)\n((?: +(?:at|by) 0x.*\n| +\.\.\.\n)+)", expected, re.MULTILINE):
        kinds = next((kinds for pattern, kinds in KINDS.items() if re.match(pattern, headline)), "")
        places = [f"{file}:{line}" for file, line in re.findall(r"([\w.-]+):(\d+)\)", stack)
                  if (source.parent / file).is_file()]
        if kinds:
            yield Fault(frozenset(kinds.split()), places[0] if places else "")


def setting(makefile: str, program: str, variable: str) -> list[str]:
    """The words of a program's variable in Makefile.am."""
    name = re.sub(r"\W", "_", program)
    return " ".join(re.findall(rf"^ *{name}_{variable}\s*\+?=(.*)", makefile, re.MULTILINE)).split()


def compilation(source: Path, includes: list[str]) -> Command:
    requests = REQUESTS if re.search(TRANSLATED, read(source)) else ()
    return ("belay-cc" if source.suffix == ".c" else "belay-c++", *FLAGS, *includes, *requests, str(source))


def builds(source: Path, program: str, makefile: str, includes: list[str]) -> Iterator[Command]:
    own = [flag for flag in setting(makefile, program, "CX*FLAGS") if re.match("-(O|f|std=)", flag)]
    if "@FLAG_NO_PIE@" in setting(makefile, program, "CFLAGS"):
        own.append("-no-pie")
    if library := LIBRARIES.get(program):
        yield (*compilation(source.with_name(f"{library}.c"), includes), "-shared", "-fPIC", "-o", f"{library}.so")
        if f"{library}.so" in setting(makefile, program, "LDADD"):
            own.append(f"./{library}.so")
    yield (*compilation(source, includes), *own, "-lm", "-o", program)


def read_test(path: Path, top: Path, includes: list[str]) -> Test:
    name = str(path.relative_to(top).with_suffix(""))
    fields = dict(re.findall(r"^(\w+):[ \t]*(.*)", read(path), re.MULTILINE))
    program, *arguments = shlex.split(f"{fields['prog']} {fields.get('args', '')}")
    makefile = read(path.with_name("Makefile.am")).replace("\\\n", " ")
    names = [*setting(makefile, program, "SOURCES"), f"{program}.c", f"{program}.cpp"]
    sources = (path.parent / name for name in names if re.fullmatch(r"[^/]+\.(c|cpp)", name))
    source = next(filter(Path.is_file, sources), None)
    if not source:
        return Test(name, "has no C or C++ source among Memcheck's tests")
    if rule := first_rule(SOURCE_RULES, with_includes([source])) or first_rule(VGTEST_RULES, read(path)):
        return Test(name, rule)
    outputs = path.parent.glob(f"{path.stem}.stderr.exp*")
    expected = read(min(outputs, key=lambda output: (output.suffix not in (".exp64", ".exp-64bit"), output)))
    errors = tuple(dict.fromkeys(faults(expected, source)))
    if not errors and re.search(r"definitely lost: [1-9]|^leaked: +[1-9]", expected, re.MULTILINE):
        errors = (Fault(frozenset({"leak"})),)
    checks_leaks = bool(re.search("--leak-check=(yes|full)", read(path))) or any("leak" in e.kinds for e in errors)
    case = Case(name, tuple(builds(source, program, makefile, includes)), (f"./{program}", *arguments), errors,
                checks_leaks)
    return Test(name, cases=[case])


def read_tests(scratch: Path) -> list[Test]:
    tree = debian_source("valgrind")
    # The tests look for config.h from up to three folders below it.
    below = [scratch / "config" / Path(*["below"] * depth) for depth in range(4)]
    below[-1].mkdir(parents=True, exist_ok=True)
    (below[0] / "config.h").write_text("".join(f"#define HAVE_{feature} 1\n" for feature in FEATURES))
    includes = [f"-I{folder}" for folder in (tree, tree / "include", tree / "VEX" / "pub", *below)]
    top = tree / "memcheck" / "tests"
    tests = [read_test(path, top, includes) for folder in FOLDERS for path in sorted((top / folder).glob("*.vgtest"))]
    seen = set()
    for test in tests:
        for case in test.cases:
            if (run := (case.builds, case.command, case.checks_leaks)) in seen:
                test.aside = "repeats another test with other options"
            seen.add(run)
    return tests


def run(bin: Path, scratch: Path, jobs: int, only: Sequence[str] = ()) -> bool:
    return prove("memcheck", read_tests(scratch), bin, scratch, jobs, only)
