"""lit -sv --param build=BUILD_DIR [--param levels=0,1,2,3,s] tests

A file with RUN lines is a bash script. Any other is judged by its marks, as support/program.py describes.
Scripts may use `%build`, `%exits STATUS COMMAND...` and the FileCheck flag `%no_other_finding`.
"""

import os
import site
import subprocess
from pathlib import Path

config, lit_config = globals()["config"], globals()["lit_config"]
tests = Path(__file__).resolve().parent

# lit's worker processes import the format too.
site.addsitedir(str(tests))
from support.lit_format import ProgramOrScript  # noqa: E402
from support.toolchain import Toolchain, parse_levels  # noqa: E402

build = Path(lit_config.params.get("build", tests.parent / "build")).resolve()
try:
    toolchain = Toolchain(build)
    levels = parse_levels(lit_config.params.get("levels", "0,2"))
except ValueError as error:
    lit_config.fatal(str(error))

config.name = "belay"
config.test_format = ProgramOrScript(toolchain, levels)
config.suffixes = [".c", ".cpp", ".test"]
config.excludes = ["Inputs", "delivery", "differential", "unit", "fuzz", "matrix", "soak", "support"]
config.test_source_root = str(tests)
config.test_exec_root = str(build / "tests" / "lit")

temporary = build / "tests" / "tmp"
temporary.mkdir(parents=True, exist_ok=True)
config.environment.pop("BELAY_OPTIONS", None)
config.environment["TMPDIR"] = str(temporary)
config.environment["PATH"] = os.pathsep.join([str(build / "bin"), "/usr/lib/llvm-22/bin", os.environ["PATH"]])

config.substitutions += [
    ("%build", str(build)),
    ("%no_other_finding", "--implicit-check-not='{{^[^ ]+: error: }}'"),
    ("%exits", f"bash {tests / 'support' / 'exits.sh'}"),
]

SET_GID = "cp -f /usr/bin/id id && chgrp 65534 id && chmod g+s id && test $(./id -g) != $(./id -gr)"
if subprocess.run(SET_GID + "; status=$?; rm -f id; exit $status", shell=True, cwd=temporary,
                  capture_output=True).returncode == 0:
    config.available_features.add("set-gid")
