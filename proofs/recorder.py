"""A copy of Belay that records every finding, since test suites often discard or capture a program's stderr."""

import shlex
import shutil
import sys
from pathlib import Path

from .process import Finding, build_and_run, findings_in


class Recorder:
    """The runtime has `belay` word each finding, so the copy puts a script in its place that also keeps the text."""

    def __init__(self, bin: Path, home: Path) -> None:
        self.bin, self.log = home / "bin", home / "findings.txt"
        shutil.copytree(bin, self.bin)
        for part in "include", "lib":
            shutil.copytree(bin.parent / part / "belay", home / part / "belay")
        tool = (self.bin / "belay").rename(self.bin / "belay-tool")
        (self.bin / "belay").write_text(
            f'#!/bin/sh\n{shlex.quote(str(tool))} "$@" | /usr/bin/tee -a {shlex.quote(str(self.log))}\n')
        (self.bin / "belay").chmod(0o755)

        self.forget()
        (home / "canary.c").write_text("int cells[1];\nint main(int argc, char** argv) { return cells[argc]; }\n")
        outcome = build_and_run(self.bin / "belay-cc", ["canary.c"], home, 60)
        if not self.findings():
            sys.exit(f"the finding of a faulty program was not recorded; it {outcome}")

    def forget(self) -> None:
        self.log.write_text("")

    def findings(self) -> list[Finding]:
        return findings_in(self.log.read_text(errors="replace"))
