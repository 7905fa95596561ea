"""Prints the verdicts, and says whether they are good enough."""

from collections import Counter

from .judge import Grade, Verdict

_FAILURES = (Grade.BROKEN, Grade.INVALID)


def _row(title: str, cells: list[object]) -> str:
    return f"{title:<24}" + "".join(f"{cell:>11}" for cell in cells)


def _counts(title: str, verdicts: list[Verdict]) -> str:
    counts = Counter(verdict.grade for verdict in verdicts)
    return _row(title, [counts[grade] for grade in Grade])


def summarise(verdicts: list[Verdict], least_percent: float, verbose: bool) -> bool:
    for verdict in verdicts:
        if verdict.grade in _FAILURES or verbose and verdict.grade is not Grade.REPAIRED:
            print(f"{verdict.grade.value}: seed {verdict.program.seed} ({verdict.program.kind}) {verdict.reason}")
    print(_row("kind", [grade.value for grade in Grade]))
    for kind in sorted({verdict.program.kind for verdict in verdicts}):
        print(_counts(kind, [verdict for verdict in verdicts if verdict.program.kind == kind]))
    print(_counts("all", verdicts))
    found = sum(verdict.grade not in (Grade.NO_FINDING, Grade.INVALID) for verdict in verdicts)
    repaired = sum(verdict.grade is Grade.REPAIRED for verdict in verdicts)
    percent = 100 * repaired / found if found else 0
    print(f"{repaired} of {found} programs with a finding were repaired ({percent:.1f}%; {least_percent:g}% wanted)")
    return percent >= least_percent and not any(verdict.grade in _FAILURES for verdict in verdicts)
