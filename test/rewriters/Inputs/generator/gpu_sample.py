"""Builds fully repaired programs with nvcc, and leaves them with a script that runs them on a GPU."""

from dataclasses import replace
from itertools import zip_longest
from pathlib import Path

from .emulator import BUILD_SECONDS
from .judge import Grade, Verdict
from .process import run

_SCRIPT = """#!/bin/sh
# Runs each repaired program on the GPU, and compares its output with the emulator's reference.
cd "$(dirname "$0")" || exit 2
runs=0 wrong=0
while read -r program expected arguments; do
  runs=$((runs + 1))
  [ -x "$program" ] || nvcc -O2 -arch=native $(cat "$program.flags") "$program.cu" -o "$program" </dev/null
  if [ "$(timeout 20 "./$program" $arguments </dev/null)" != "$expected" ]; then
    echo "wrong: $program $arguments"
    wrong=$((wrong + 1))
  fi
done < expected.txt
echo "$wrong of $runs runs were wrong"
[ "$runs" -gt 0 ] && [ "$wrong" -eq 0 ]
"""


def choose(verdicts: list[Verdict], count: int) -> list[Verdict]:
    """Takes the kinds in turn, so that a small sample has the rare ones too."""
    by_kind: dict[str, list[Verdict]] = {}
    for verdict in verdicts:
        if verdict.grade is Grade.REPAIRED:
            by_kind.setdefault(verdict.program.kind, []).append(verdict)
    return [verdict for turn in zip_longest(*by_kind.values()) for verdict in turn if verdict][:count]


def build_with_nvcc(verdict: Verdict, folder: Path) -> Verdict:
    program = verdict.program
    (folder / f"{program.name}.cu").write_text(verdict.text)
    (folder / f"{program.name}.flags").write_text(" ".join(program.flags) + "\n")
    # The script links for the GPU that it finds. A call from the wrong side is only a warning by default.
    outcome = run(["nvcc", "-O2", "-arch=sm_75", "-Werror", "cross-execution-space-call", *program.flags, "-c",
                   f"{program.name}.cu", "-o", f"{program.name}.o"], folder, BUILD_SECONDS)
    (folder / f"{program.name}.o").unlink(missing_ok=True)
    if outcome.status == 0:
        return verdict
    return replace(verdict, grade=Grade.BROKEN, reason=f"nvcc: {outcome.complaint()}")


def write_script(sample: list[Verdict], folder: Path) -> None:
    (folder / "expected.txt").write_text("".join(
        " ".join([verdict.program.name, output.strip(), *arguments]) + "\n"
        for verdict in sample if verdict.grade is Grade.REPAIRED
        for arguments, output in zip(verdict.program.argument_sets, verdict.expected)))
    (folder / "run.sh").write_text(_SCRIPT)
    (folder / "run.sh").chmod(0o755)
