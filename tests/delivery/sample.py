"""Results of the examples, and of a program whose names and source look like markup."""

import functools
import os
import shutil
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["BELAY_BUILD_DIR"])
OUT = BUILD / "tests" / "delivery"
MARKUP = "</script><img src=x onerror=alert(1)><!--"
ODD_NAME = "a é<b>&{0}.c"
ODD_SOURCE = f"""#include <stdlib.h>
int main(void) {{
  char* block = calloc(1, 1);  // {MARKUP}
  /* é */ int byte = block[sizeof "{MARKUP}{{}}"];
  free(block);
  return byte & 0;
}}
"""


def run(*command, cwd=None, status=0, **variables):
    environment = {**os.environ, "PATH": f"{BUILD / 'bin'}:{os.environ['PATH']}", **variables}
    done = subprocess.run(command, cwd=cwd, env=environment, text=True, errors="replace", capture_output=True)
    assert done.returncode == status, f"{command} gave {done.returncode}\n{done.stdout[-2000:]}{done.stderr[-2000:]}"
    return done.stdout + done.stderr


@functools.cache
def results():
    tree = OUT / "tree"
    shutil.rmtree(tree, ignore_errors=True)
    shutil.copytree(ROOT / "examples", tree / "src")
    (tree / ".git").mkdir()
    (tree / "src" / ODD_NAME).write_text(ODD_SOURCE)
    for source in sorted((tree / "src").glob("*.c*")):
        compiler = "belay-cc" if source.suffix == ".c" else "belay-c++"
        run(compiler, "--belay-coverage", f"src/{source.name}", "-o", source.stem, cwd=tree)
        run(f"./{source.stem}", cwd=tree, BELAY_OPTIONS="results=results:exit_code=0")
    return tree / "results"
