"""Runs one `warptidy fix` over a folder of programs."""

import json
from dataclasses import dataclass
from pathlib import Path

from .process import run
from .program import Program

SECONDS_A_FILE = 60


class FixFailed(Exception):
    """The command gave no report."""


@dataclass(frozen=True)
class Fixed:
    text: str
    # The findings that are left, and the reasons why code was not analysed.
    left: tuple[str, ...]


def fix(warptidy: Path, folder: Path, programs: list[Program], unsafe: bool) -> dict[Program, Fixed]:
    if not programs:
        return {}
    # A project of its own, out of reach of any configuration above it.
    (folder / ".git").mkdir(parents=True)
    (folder / ".clang-tidy").touch()
    for program in programs:
        (folder / f"{program.name}.cu").write_text(program.source)
    outcome = run([str(warptidy), "fix", ".", "--cuda-path", "none", "--format", "json", "-j", "1",
                   "--time-limit", str(SECONDS_A_FILE), *(["--unsafe"] if unsafe else [])],
                  folder, SECONDS_A_FILE * (len(programs) + 1))
    if outcome.status not in (0, 1, 3):
        raise FixFailed(f"fix failed on the seeds {[program.seed for program in programs]}: {outcome.complaint()}")
    report = json.loads(outcome.output)
    left = [(finding["file"], f"{finding['check']}: {finding['fix_description']}") for finding in report["findings"]]
    left += [(part["file"], f"skipped: {part['reason']}") for part in report["kernels"] + report["files"]
             if part["status"] == "skipped"]
    return {program: Fixed((folder / f"{program.name}.cu").read_text(),
                           tuple(what for file, what in left if file == f"{program.name}.cu")) for program in programs}
