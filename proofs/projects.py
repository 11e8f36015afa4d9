"""Real projects, built and tested by their own build systems with CC=belay-cc CXX=belay-c++."""

import difflib
import re
import shutil
from collections.abc import Sequence
from pathlib import Path

from bench.sources import call, debian_source

from .cases import Grade, Verdict, judge_cases
from .process import CLANG, CLANGXX, execute
from .project_catalog import PROJECTS, Project
from .recorder import Recorder
from .true_faults import TrueFaults

STEP_SECONDS = 2 * 3600


class StepFailed(Exception):
    pass


class Build:
    """One build of a project, in a new folder beside its source."""

    def __init__(self, project: Project, folder: Path, cc: str, cxx: str, jobs: int) -> None:
        self.project, self.folder = project, folder
        self.variables = {"CC": cc, "CXX": cxx, "JOBS": str(jobs), "OPTIONS": project.options}
        folder.mkdir()

    def step(self, name: str, command: str, **variables: str) -> str:
        outcome = execute(["sh", "-c", command], self.folder, STEP_SECONDS, self.variables | variables)
        self.folder.with_suffix(f".{name}.log").write_text(outcome.output)
        if outcome.status != 0:
            raise StepFailed(f"the {self.folder.name} {name} step {outcome}")
        return outcome.output

    def configure(self) -> list[str]:
        """The probes' answers, with no mention of the compiler's name."""
        self.step("configure", self.project.system.configure)
        answers = "".join((self.folder / file).read_text() for file in self.project.probes)
        return answers.replace(self.variables["CC"], "$CC").splitlines()


def judge_project(name: str, folder: Path, bin: Path, jobs: int, faults: TrueFaults) -> Verdict:
    project = PROJECTS[name]
    shutil.copytree(debian_source(project.package) / project.folder, folder / "source", symlinks=True)
    call(["sh", "-c", project.prepare], folder / "source")
    belay = Recorder(bin, folder / "belay")
    checked = Build(project, folder / "checked", str(belay.bin / "belay-cc"), str(belay.bin / "belay-c++"), jobs)
    problems: list[str] = []
    passed = 0
    try:
        answers = checked.configure()
        if project.probes:
            expected = Build(project, folder / "plain", CLANG, CLANGXX, jobs).configure()
            problems += difflib.unified_diff(expected, answers, "plain probes", "checked probes", n=0, lineterm="")
        belay.forget()
        # From here the recorder has the findings, and a test's status says only whether its results were right.
        checked.step("build", project.system.build, BELAY_OPTIONS="exit_code=0")
        output = checked.step("test", project.system.test, BELAY_OPTIONS="exit_code=0")
        passed = len(re.findall(project.system.passed, output, re.MULTILINE))
        if not passed:
            problems.append("no test ran")
    except StepFailed as failure:
        problems.append(str(failure))
    problems += faults.differences(name, belay.findings())
    if problems:
        return Verdict(Grade.FAILED, "\n  ".join([f"{passed} tests passed", *problems] if passed else problems))
    return Verdict(Grade.TRUE_FAULT if belay.findings() else Grade.PASSED, f"{passed} tests passed")


def run(bin: Path, scratch: Path, jobs: int, only: Sequence[str] = ()) -> bool:
    faults = TrueFaults("project_faults.txt", PROJECTS)
    return judge_cases("projects", PROJECTS, only, lambda name, folder: judge_project(name, folder, bin, jobs, faults),
                       scratch, jobs=1)
