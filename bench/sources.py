"""Fetches upstream sources from Debian, leaving the system's apt settings alone."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

from .catalog import DRIVERS, Workload

CACHE = Path(os.environ.get("WORKLOADS_CACHE", Path.home() / ".cache" / "belay-workloads")).resolve()


def call(command: list[str], folder: Path) -> str:
    """Returns a command's output, and ends the program if it fails."""
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    if done.returncode:
        sys.exit(f"failed in {folder}: {shlex.join(command)}\n{done.stderr[-3000:]}")
    return done.stdout


def source_apt() -> list[str]:
    """An apt-get command that knows the source packages of the Debian mirrors that this machine uses."""
    home = CACHE / "source-lists"
    command = ["apt-get", f"-oDir::Etc::sourcelist={home}/sources.list", "-oDir::Etc::sourceparts=-",
               f"-oDir::State::lists={home}/lists", "-oDir::Cache::pkgcache=", "-oDir::Cache::srcpkgcache="]
    (home / "lists" / "partial").mkdir(parents=True, exist_ok=True)
    mirrors = call(["apt-get", "indextargets", "--no-release-info", "--format", "$(REPO_URI) $(RELEASE)"], home)
    debian = sorted({mirror for mirror in mirrors.splitlines() if mirror.endswith(" bookworm")})
    if not debian:
        sys.exit("the sources come from Debian 12, but apt knows no mirror of it")
    (home / "sources.list").write_text("".join(f"deb-src {mirror} main\n" for mirror in debian))
    call([*command, "update"], home)
    return command


def unpack(archive: Path, tree: Path, *members: str) -> None:
    """Unpacks an archive's top folder as `tree`, which appears only once it is whole. `members` are tar patterns."""
    partial = tree.with_name("partial")
    partial.mkdir(parents=True, exist_ok=True)
    call(["tar", "xf", str(archive), "--strip-components=1", "--wildcards", *members], partial)
    partial.rename(tree)


def debian_source(package: str, *members: str) -> Path:
    """The upstream tree of a source package, without Debian's patches; or the part of it that `members` match."""
    home = CACHE / "src" / package
    if not (home / "tree").is_dir():
        print(f"fetching the source of {package} into {home}", file=sys.stderr)
        home.mkdir(parents=True, exist_ok=True)
        call([*source_apt(), "source", "--download-only", package], home)
        unpack(max(path for path in home.glob("*.orig.tar.*") if path.suffix != ".asc"), home / "tree", *members)
    return home / "tree"


def source_tree(workload: Workload) -> Path:
    if not workload.package:
        return DRIVERS
    tree = debian_source(workload.package)
    if workload.prepare and not (tree / ".prepared").exists():
        call(["sh", "-c", workload.prepare], tree)
        (tree / ".prepared").touch()
    return tree
