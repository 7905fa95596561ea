"""Decides what `fix` did to each program."""

import re
from dataclasses import dataclass
from enum import Enum
from pathlib import Path

from .emulator import Builds, Executable, build
from .fixer import Fixed, fix
from .process import Outcome
from .program import Arguments, Program

SCHEDULES = (("serial", 1), ("random", 1), ("random", 2), ("random", 3))
FINDINGS_STATUS = 66
_DETECTOR = re.compile(r"\[(cuda-[a-z-]+)\]")


class Grade(Enum):
    REPAIRED = "repaired"
    PARTLY = "partly"
    DECLINED = "declined"
    BROKEN = "broken"
    NO_FINDING = "no finding"
    # The generator's own fault: the reference does not build, or is not well defined.
    INVALID = "invalid"


@dataclass(frozen=True)
class Verdict:
    program: Program
    grade: Grade
    reason: str
    text: str
    expected: tuple[str, ...]


@dataclass(frozen=True)
class Settings:
    warptidy: Path
    compiler: Path
    all_unsafe: bool
    audit_all: bool


def _where(arguments: Arguments, schedule: str, seed: int = 1) -> str:
    return f"{schedule} {seed}, arguments [{' '.join(arguments)}]"


def _ended(outcome: Outcome) -> bool:
    return outcome.status in (0, FINDINGS_STATUS) and "[cuda-deadlock]" not in outcome.errors


def _fault_of_full_repair(program: Program, executable: Executable, expected: tuple[str, ...]) -> str:
    for arguments, wanted in zip(program.argument_sets, expected):
        for schedule, seed in SCHEDULES:
            outcome = executable.run(arguments, schedule, seed)
            if outcome.status != 0:
                return f"{_where(arguments, schedule, seed)}: {outcome.complaint()}"
            if outcome.output != wanted:
                return f"{_where(arguments, schedule, seed)}: the output differs"
    return ""


def _fault_of_partial_repair(program: Program, executable: Executable, original: Executable,
                             expected: tuple[str, ...]) -> str:
    """Where the original was wrong already, part of a repair may be wrong in another way, but must not hang anew."""
    for arguments, wanted in zip(program.argument_sets, expected):
        before, after = original.run(arguments), executable.run(arguments)
        if _ended(before) and not _ended(after):
            return f"{_where(arguments, 'lockstep')}: {after.complaint()}"
        if before.output == wanted != after.output:
            return f"{_where(arguments, 'lockstep')}: the output differs"
    return ""


def _fault_of_reference(program: Program, executable: Executable | str, expected: tuple[str, ...]) -> str:
    """With the detectors on, a reference shows no fault but the one that lockstep makes harmless."""
    if isinstance(executable, str):
        return executable
    for arguments, wanted in zip(program.argument_sets, expected):
        outcome = executable.run(arguments)
        unwanted = sorted(set(_DETECTOR.findall(outcome.errors)) - {program.tolerated})
        if unwanted or outcome.output != wanted:
            return f"{_where(arguments, 'lockstep')}: {', '.join(unwanted) or 'the output differs'}"
    return ""


def _verdict(program: Program, fixed: Fixed, reference: Executable | str, repairs: Builds,
             originals: Builds) -> Verdict:
    def graded(grade: Grade, reason: str = "") -> Verdict:
        return Verdict(program, grade, reason, fixed.text, expected)

    expected: tuple[str, ...] = ()
    if isinstance(reference, str):
        return graded(Grade.INVALID, reference)
    outcomes = [reference.run(arguments) for arguments in program.argument_sets]
    for outcome in outcomes:
        if outcome.status != 0:
            return graded(Grade.INVALID, outcome.complaint())
    expected = tuple(outcome.output for outcome in outcomes)
    if program not in repairs:
        return graded(Grade.DECLINED, fixed.left[0]) if fixed.left else graded(Grade.NO_FINDING)
    repair = repairs[program]
    if isinstance(repair, str):
        return graded(Grade.BROKEN, f"does not build: {repair}")
    if not fixed.left:
        fault = _fault_of_full_repair(program, repair, expected)
        return graded(Grade.BROKEN, fault) if fault else graded(Grade.REPAIRED)
    original = originals[program]
    if isinstance(original, str):
        return graded(Grade.INVALID, original)
    fault = _fault_of_partial_repair(program, repair, original, expected)
    return graded(Grade.BROKEN, fault) if fault else graded(Grade.PARTLY, fixed.left[0])


def judge(programs: list[Program], folder: Path, settings: Settings) -> list[Verdict]:
    def built(name: str, texts: dict[Program, str], detect: bool) -> Builds:
        return build(settings.compiler, folder / name, texts, detect)

    unsafe = [program for program in programs if settings.all_unsafe or program.needs_unsafe]
    fixed = (fix(settings.warptidy, folder / "safe", [program for program in programs if program not in unsafe], False)
             | fix(settings.warptidy, folder / "unsafe", unsafe, True))
    changed = [program for program in programs if fixed[program].text != program.source]
    references = built("references", {program: program.reference for program in programs}, False)
    repairs = built("repairs", {program: fixed[program].text for program in changed}, True)
    originals = built("originals", {program: program.source for program in changed if fixed[program].left}, True)
    verdicts = {program: _verdict(program, fixed[program], references[program], repairs, originals)
                for program in programs}

    # No repair is blamed before its reference has been shown to be sound.
    doubted = {program: program.reference for program, verdict in verdicts.items()
               if verdict.grade is Grade.BROKEN or settings.audit_all and verdict.grade is not Grade.INVALID}
    for program, executable in built("audits", doubted, True).items():
        if fault := _fault_of_reference(program, executable, verdicts[program].expected):
            verdicts[program] = Verdict(program, Grade.INVALID, fault, fixed[program].text, ())
    return list(verdicts.values())
