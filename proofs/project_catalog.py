"""The projects whose test suites are run, and how each builds itself. None of these tests opens a network socket."""

from dataclasses import dataclass


@dataclass(frozen=True)
class BuildSystem:
    """Shell commands, for an empty folder beside `source`. $OPTIONS and $JOBS are set."""
    configure: str
    build: str
    test: str
    passed: str  # matches the test command's output once for each test that passed


@dataclass(frozen=True)
class Project:
    package: str  # the Debian source package
    system: BuildSystem
    options: str = ""
    prepare: str = ""  # a shell command, run in a copy of the source
    probes: tuple[str, ...] = ()  # the files that hold the answers of the configure step
    folder: str = "."  # the project's place in the package


CONFIGURE = "../source/configure $OPTIONS"
MAKE = BuildSystem(CONFIGURE, "make -j$JOBS", "make test", r"\*\*\* .* test OK \*\*\*")
AUTOTOOLS = BuildSystem(CONFIGURE, "make -j$JOBS", "make -j$JOBS check", r"^PASS: ")
CMAKE = BuildSystem("cmake -G Ninja ../source $OPTIONS", "ninja -j$JOBS -k0",
                    "ctest -j$JOBS --output-on-failure --no-tests=error", r"Test +#\d+: .* Passed ")
MESON = BuildSystem("meson setup . ../source $OPTIONS", "ninja -j$JOBS -k0",
                    "meson test --num-processes $JOBS --timeout-multiplier 20 --print-errorlogs", r"^ *\d+/\d+ .* OK ")

# Debian takes fmt's own copy of GoogleTest out, so its tests link with the system's, which is plain code.
SYSTEM_GTEST = """mkdir test/gtest && echo 'add_library(gtest INTERFACE)
target_link_libraries(gtest INTERFACE -lgmock -lgtest)' > test/gtest/CMakeLists.txt"""

PROJECTS = {
    "zlib": Project("zlib", MAKE, probes=("zconf.h", "Makefile")),
    "expat": Project("expat", AUTOTOOLS, "--disable-static --without-docbook", "./buildconf.sh", ("expat_config.h",),
                     folder="expat"),
    "jansson": Project("jansson", CMAKE, "-DCMAKE_BUILD_TYPE=Release -DJANSSON_BUILD_DOCS=OFF",
                       probes=("include/jansson_config.h", "private_include/jansson_private_config.h")),
    "fribidi": Project("fribidi", MESON, "-Ddocs=false", probes=("config.h",)),
    "pcre2": Project("pcre2", AUTOTOOLS, "--disable-static", probes=("src/config.h",)),
    "libpng": Project("libpng1.6", AUTOTOOLS, "--disable-static", probes=("config.h",)),
    "fmt": Project("fmtlib", CMAKE, "-DCMAKE_BUILD_TYPE=None -DFMT_DOC=OFF", SYSTEM_GTEST),
    "googletest": Project("googletest", CMAKE, "-Dgtest_build_tests=ON -DBUILD_GMOCK=OFF"),
    "googlemock": Project("googletest", CMAKE, "-Dgmock_build_tests=ON"),
}
