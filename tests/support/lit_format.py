"""The lit format: a file with RUN lines is a script, and any other source is a program judged by its marks."""

from pathlib import Path

import lit.formats
import lit.Test
import lit.TestRunner

from .program import Program
from .toolchain import Toolchain


class ProgramOrScript(lit.formats.ShTest):
    def __init__(self, toolchain: Toolchain, levels: list[str]):
        super().__init__(execute_external=True)
        self.toolchain = toolchain
        self.levels = levels

    def execute(self, test, lit_config):
        source = Path(test.getSourcePath())
        if source.suffix == ".test" or b"RUN:" in source.read_bytes():
            return super().execute(test, lit_config)
        scratch = Path(lit.TestRunner.getTempPaths(test)[1] + ".dir")
        failures = Program(source, self.toolchain, scratch).failures(self.levels)
        return lit.Test.Result(lit.Test.FAIL if failures else lit.Test.PASS, "\n".join(failures))
