"""The programs that are measured, and the checkers that they are measured under."""

from dataclasses import dataclass, replace
from pathlib import Path

DRIVERS = Path(__file__).resolve().parent / "drivers"


@dataclass(frozen=True)
class Workload:
    name: str
    package: str = ""  # the Debian source package; empty where the driver is all there is
    sources: str = ""  # globs, relative to the unpacked package
    exclude: str = ""  # globs for the names of files to leave out
    driver: str = ""  # a source file in drivers/
    flags: str = ""
    prepare: str = ""  # a shell command that generates sources
    arguments: str = ""  # {drivers} is that folder, and {text} is 8 MB of real C source
    starts: int = 1  # how often the program is started in one timed run
    is_faulty: bool = False  # checkers are to report it and go on


@dataclass(frozen=True)
class Checker:
    name: str
    flags: tuple[str, ...] = ()
    launcher: tuple[str, ...] = ()
    is_belay: bool = False
    flags_to_go_on: tuple[str, ...] = ()  # after a finding


SQLITE = Workload(
    "sqlite", "sqlite3", "sqlite3.c test/speedtest1.c", flags="-I. -DSQLITE_OMIT_LOAD_EXTENSION",
    prepare="./configure && make sqlite3.c", arguments="--memdb --size 40 --verify")

LUA = Workload("lua", "lua5.4", "src/*.c", exclude="luac.c", flags="-DLUA_USE_POSIX", arguments="{drivers}/mix.lua")
CONTAINERS = Workload("containers", driver="containers.cpp", flags="-std=c++17")

PROGRAMS = [
    LUA,
    SQLITE,
    Workload(
        "bzip2", "bzip2", "blocksort.c huffman.c crctable.c randtable.c *compress.c bzlib.c bzip2.c",
        arguments="-9 -c {text}"),
    Workload(
        "zstd", "libzstd", "lib/common/*.c lib/compress/*.c lib/decompress/*.c programs/*.c",
        exclude="dibio.c benchzstd.c benchfn.c zstdcli_trace.c",
        flags="-DZSTD_DISABLE_ASM -DZSTD_NODICT -DZSTD_NOBENCH -DZSTD_NOTRACE -DZSTD_LEGACY_SUPPORT=0",
        arguments="-13 -q -c {text}"),
    CONTAINERS,
    Workload(
        "leveldb", "leveldb", "db/*.cc table/*.cc util/*.cc helpers/memenv/*.cc",
        exclude="*_test.cc leveldbutil.cc env_windows.cc testutil.cc", driver="store.cpp",
        flags="-I. -Iinclude -std=c++17 -DNDEBUG -DLEVELDB_PLATFORM_POSIX"),
    Workload("numeric", driver="numeric.cpp"),
    Workload(
        "expat", "expat", "expat/lib/xmlparse.c expat/lib/xmlrole.c expat/lib/xmltok.c", driver="xml.cpp",
        flags="-Iexpat/lib -Iempty -DXML_NS -DXML_DTD -DXML_CONTEXT_BYTES=1024 -DBYTEORDER=1234 -DHAVE_GETRANDOM",
        prepare="mkdir -p empty && touch empty/expat_config.h"),
    Workload("rays", driver="rays.cpp"),
]

# Each of these measures one cost by itself.
EXTREMES = [
    *(replace(load, name=f"{load.name}-O0", flags=f"{load.flags} -O0") for load in (LUA, CONTAINERS)),
    Workload("empty", driver="empty.c", starts=1000),
    *(Workload(f"heap-{mode}", driver="allocation.cpp", arguments=mode) for mode in ("alone", "passed", "large")),
    Workload("repeats", driver="repeats.c", is_faulty=True),
]

WORKLOADS = PROGRAMS + EXTREMES

PLAIN = Checker("plain")
ASAN = Checker("asan", flags=("-fsanitize=address",), flags_to_go_on=("-fsanitize-recover=address",))

CHECKERS = [
    PLAIN,
    Checker("belay-fast", flags=("--belay-checks=fast",), is_belay=True),
    Checker("belay", is_belay=True),
    ASAN,
    Checker("msan", flags=("-fsanitize=memory",)),
    Checker("valgrind", launcher=("valgrind", "-q")),
]
