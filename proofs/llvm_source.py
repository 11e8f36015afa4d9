"""Fetches the sanitizers' tests. Debian 12 has LLVM 22 only in its security suite, which bench.sources leaves out."""

import sys
from pathlib import Path

from bench.sources import CACHE, call, source_apt, unpack

PACKAGE = "llvm-toolchain-22"
MEMBERS = ("asan", "msan", "lsan", "sanitizer_common/*.h")


def sanitizer_tests() -> Path:
    """The folder compiler-rt/test."""
    home = CACHE / "src" / PACKAGE
    if not (home / "tree").is_dir():
        print(f"fetching the source of {PACKAGE} into {home}", file=sys.stderr)
        (home / "suites").mkdir(parents=True, exist_ok=True)
        sites = call(["apt-get", "indextargets", "--no-release-info", "--format", "$(REPO_URI) $(RELEASE)"], home)
        security = sorted({site for site in sites.splitlines() if site.endswith(" bookworm-security")})
        (home / "suites" / "security.list").write_text("".join(f"deb-src {site} main\n" for site in security))
        apt = [*source_apt(), f"-oDir::Etc::sourceparts={home}/suites"]
        call([*apt, "update"], home)
        call([*apt, "source", "--download-only", PACKAGE], home)
        unpack(max(home.glob("*.orig.tar.xz")), home / "tree", *(f"*/compiler-rt/test/{name}" for name in MEMBERS))
    return home / "tree" / "compiler-rt" / "test"
