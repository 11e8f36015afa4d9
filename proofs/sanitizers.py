"""LLVM's ASan, MSan and LSan tests: each run in which the sanitizer reports a fault needs a finding that fits it."""

import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import dropwhile
from pathlib import Path

from . import lit_scripts
from .llvm_source import sanitizer_tests
from .peer_cases import (BAD_ADDRESS, REQUESTS, UNSAFE, Case, Command, Fault, Test, first_rule, prove, read,
                         with_includes)
from .process import CLANG, CLANGXX

FOLDERS = ("asan/TestCases", "msan", "lsan/TestCases")
SYSTEMS = (".", "Linux", "Posix")
# MSan takes dead memory, and the padding after a block, for unset.
UNSET = "uninitialized use-after-free use-after-scope out-of-bounds"
KINDS = {
    r"(buffer|object|container)-(over|under)flow|buffer-{{|(over|under)flows this|unknown-crash": "out-of-bounds",
    r"located \S+ bytes (after|before|\.\*)|0 bytes after": "out-of-bounds",
    r"use-after-free|loaded array cookie": "use-after-free double-free",
    r"stack-use-after-(scope|return)": "use-after-scope",
    r"use-after-poison": "use-after-free out-of-bounds",
    r"\bSEGV|wild pointer|wild-(addr|jump)|null-deref": BAD_ADDRESS,
    r"stack-overflow|\bILL\b|\bABRT|: BUS|\(signal\)": "fatal-signal",
    r"double-free": "double-free",
    r"attempting free|bad-free": "invalid-free",
    r"alloc-dealloc-mismatch|new-delete-type-mismatch": "alloc-mismatch",
    r"param-overlap|calloc.*overflow|allocation-size-too-big|requested allocation size": "bad-argument",
    r"negative-size-param": "bad-argument out-of-bounds",
    r"odr-violation": "decl-conflict",
    r"invalid-pointer-pair": "unrelated-pointers",
    r"initialization-order-fiasco": "uninitialized",
    r"use-of-uninitialized-value|Uninitialized (bytes|value)": UNSET,
    r"detected memory leaks|leak of|leaked in": "leak",
}
# For a failing run whose checks name no kind.
USUAL_KINDS = {"asan": f"{BAD_ADDRESS} double-free invalid-free", "msan": f"{UNSET} invalid-free", "lsan": "leak"}
SOURCE_RULES = {
    **UNSAFE,
    "calls a part of the tool's interface that has no counterpart": re.compile(
        r"\b__(interceptor_|asan_(?!(un)?poison_memory_region|(address|region)_is_poisoned|get_shadow_mapping)"
        r"|msan_(?!(un)?poison\b|unpoison_string|allocated_memory|check_mem_is_initialized)"
        r"|lsan_(?!ignore_object|disable|enable|do_|(un)?register_root)"
        r"|sanitizer_(?!annotate_|verify_contiguous|(start|finish)_switch))\w+ *\("),
    "tests the tool's coverage, ignore lists, symbolizer, loading or resource limits": re.compile(
        r"RUN:.*(-fsanitize-(coverage|ignorelist)|-coverage|%asan_symbolize|%shared_libasan|-shared-libsan|LD_PRELOAD"
        r"|-###|%{readfile|ulimit -v|ulimit -s unlimited)"),
    "needs a shell to supply its input": re.compile(r"RUN:.*(> %t-testdata| - < %s)"),
}
# Runs with these options test the option. With the second group, they only count where no other run of theirs does.
OWN_OPTIONS = re.compile(r"_limit_mb|max_allocation|log_path|start_deactivated|help=|suppressions=|verify_asan"
                         r"|quarantine_size=|exitcode=|use_unaligned=0")
HARSHER_OPTIONS = re.compile(r"strict_string_checks=(true|1)|use_\w+=0")
LEVEL = re.compile(r"-O\d$")
RUN_PREFIX = re.compile(r"(env|not|--crash|%run)$|%?\w+=")
DROPPED_FLAG = re.compile(r"-f(no-)?sanitize|-mllvm|-[am]san-|-g$|%{stack}|%min_macos")
WORDS = {"%libdl": "-ldl", "%libatomic": "-latomic", "%fPIC": "-fPIC", "%fPIE": "-fPIE", "%pie": "-pie"}


@dataclass
class Run:
    """A RUN line's execution of a test program."""
    builds: tuple[Command, ...]
    command: Command
    options: str
    fails: bool
    checked: str = ""

    @property
    def level(self) -> str:
        return next((flag for flag in reversed(self.builds[-1]) if LEVEL.match(flag)), "-O0")

    @property
    def variant(self) -> Command:
        return tuple(word for command in (*self.builds, self.command) for word in command if not LEVEL.match(word))


def expand(word: str, source: Path) -> list[str]:
    """Makes lit's substitutions. Files are made in the working directory, even those of a test's own folders."""
    word = re.sub(r"%ld_flags_rpath_exe(\d?)", r"%dynamiclib\1", WORDS.get(word, word))
    word = re.sub(r"%x?dynamiclib(?:_filename)?(\d?)", r"%t.dynamic\1.so", word)
    word = re.sub(r"%t[.-]dir", ".", word)
    word = re.sub(r"%[pS]\b", str(source.parent), re.sub(r"%s\b", str(source), word)).replace("%t", "./t")
    return [] if word.startswith("%ld_flags_rpath_so") else [word]


def compilation(words: list[str], source: Path, top: Path) -> Command:
    is_checked = "san" in words[0] or "-fsanitize=address" in words
    is_checked &= not {"-fno-sanitize=memory", "-fno-sanitize=address"} & set(words)
    compilers = ("belay-cc", "belay-c++") if is_checked else (CLANG, CLANGXX)
    flags = ["-w", f"-I{top}", f"-I{top}/asan/TestCases"]
    if "-asan-detect-invalid-pointer-pair" in words:
        flags.append("--belay-enable=unrelated-pointers")
    if re.search("__msan_check_mem_is_initialized|__asan_get_shadow_mapping", read(source)):
        flags += REQUESTS
    if "<resolv.h>" in read(source):
        flags.append("-lresolv")  # the sanitizers bring it along
    return (compilers["xx" in words[0]], *flags, *(word for word in words[1:] if not DROPPED_FLAG.match(word)))


def runs_of(source: Path, top: Path) -> list[Run]:
    text = read(source)
    recipes: dict[str, tuple[Command, ...]] = {}  # by output, each with the commands that make its inputs first
    runs: list[Run] = []
    exported = ""
    for line in lit_scripts.commands(text):
        words = [part for word in line for part in expand(word, source)]
        if not words:
            continue
        if words[0].startswith("%clang") and "-o" in words:
            output = words[words.index("-o") + 1]
            inputs = [step for name, steps in recipes.items() for step in steps
                      if name != output and (name in words or "-shared" in steps[-1])]
            recipes[output] = (*dict.fromkeys(inputs), compilation(words, source, top))
        elif words[0].startswith("%export_"):
            exported = words[0]
        elif (command := tuple(dropwhile(RUN_PREFIX.match, words))) and command[0] in recipes:
            front = words[:-len(command)]
            libraries = [step for steps in recipes.values() if "-shared" in steps[-1] for step in steps]
            builds = tuple(dict.fromkeys([*libraries, *recipes[command[0]]]))
            runs.append(Run(builds, command, " ".join([exported, *front]), "not" in front))
        elif words[0] == "FileCheck" and runs:
            runs[-1].checked += lit_scripts.checked_text(text, words)
    return runs


def named_kinds(run: Run) -> str:
    return " ".join(kinds for pattern, kinds in KINDS.items() if re.search(pattern, run.checked))


def kinds_of(run: Run, tool: str) -> frozenset[str]:
    return frozenset((named_kinds(run) or (USUAL_KINDS[tool] if run.fails else "")).split())


def cases_of(name: str, source: Path, top: Path) -> Iterator[Case]:
    """One case for each variant, which is the runs that differ only in the tool's flags and options, and in -O."""
    tool = name.partition("/")[0]
    variants = defaultdict(list)
    for run in runs_of(source, top):
        fails_on_purpose = run.fails and run.checked.strip() in ("PASSED", "SUCCESS")
        if not OWN_OPTIONS.search(run.options) and not fails_on_purpose:
            variants[run.variant].append(run)
    levels = ("-O0", "-O1", "-O2", "-O3") if zlib.crc32(name.encode()) % 2 else ("-O2", "-O1", "-O3", "-O0")
    labels: Counter[str] = Counter()
    for variant, runs in variants.items():
        runs = [run for run in runs if not HARSHER_OPTIONS.search(run.options)] or runs
        run = min(runs, key=lambda run: (not named_kinds(run), not run.fails, levels.index(run.level)))
        defines = dict.fromkeys(flag for flag in variant if flag.startswith("-D") and "/" not in flag)
        label = " ".join([name, *defines, *(word for word in run.command[1:] if "/" not in word)])
        labels[label] += 1
        kinds = kinds_of(run, tool)
        yield Case(label if labels[label] == 1 else f"{label} ({labels[label]})", run.builds, run.command,
                   (Fault(kinds),) if kinds else (), tool == "lsan" or "leak" in kinds)


def read_test(source: Path, top: Path) -> Test:
    name = str(source.relative_to(top)).replace("TestCases/", "")
    if not lit_scripts.is_supported(read(source)):
        return Test(name, "is for another platform or build of the tool, or is expected to fail")
    helpers = [source.parent / path for path in re.findall(r"%[pS]/(\S+\.(?:c|cpp))\b", read(source))]
    if rule := first_rule(SOURCE_RULES, with_includes([source, *helpers])):
        return Test(name, rule)
    cases = list(cases_of(name, source, top))
    return Test(name, "" if cases else "runs no program, or tests only the tool's options and messages", cases)


def read_tests() -> list[Test]:
    top = sanitizer_tests()
    return [read_test(source, top) for folder in FOLDERS for system in SYSTEMS
            for source in sorted((top / folder / system).glob("*")) if source.suffix in (".c", ".cpp")]


def run(bin: Path, scratch: Path, jobs: int, only: Sequence[str] = ()) -> bool:
    return prove("sanitizers", read_tests(), bin, scratch, jobs, only)
