"""Puts many kernels in one program, and asks `check` and the emulator about each."""

import json
import os
import re
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

from . import host, inputs
from .kernel import Kernel

_CLASSES = {"cuda-warp-synchronous": "race", "cuda-missing-barrier": "race", "cuda-write-collision": "race",
            "cuda-divergent-barrier": "divergent barrier", "cuda-warp-mask": "warp mask",
            "cuda-shift-range": "shift range", "cuda-grid-race": "race", "cuda-out-of-bounds": "overrun",
            "cuda-unwritten-shared": "unwritten cell"}
# A proof says nothing of these.
_BEYOND_PROOFS = ("cuda-grid-race", "cuda-out-of-bounds", "cuda-unwritten-shared")
# No kernel is meant to have this, mutated or not.
_UNINTENDED = "cuda-deadlock"
_WARNING = re.compile(r"^.*: warning: .* \[(cuda-[a-z-]+)\]$", re.MULTILINE)
_SOURCE = "kernels.cu"
_LAUNCHES = 4 * host.PATTERNS
_WIDER_LAUNCHES = 16 * host.PATTERNS


class ToolFailed(Exception):
    pass


@dataclass
class Result:
    kernel: Kernel
    proved: bool = False
    # The emulator has seen a fault of a kind that a proof rules out.
    breaks_proof: bool = False
    # The first message of each class, from `check` and from the emulator.
    reported: dict[str, str] = field(default_factory=dict)
    seen: dict[str, str] = field(default_factory=dict)
    # The values of parameters that the findings name.
    suspects: list[tuple[str, int]] = field(default_factory=list)
    # Why the generator is to blame, if it is.
    invalid: str = ""

    @property
    def refuted(self) -> list[str]:
        return [message for name, message in self.reported.items() if name not in self.seen]


def _execute(command: list[str], folder: Path, statuses: tuple[int, ...], **variables: str):
    try:
        process = subprocess.run(command, cwd=folder, env={**os.environ, **variables}, stdin=subprocess.DEVNULL,
                                 capture_output=True, text=True, errors="replace", timeout=600)
    except subprocess.TimeoutExpired:
        raise ToolFailed(f"{folder.name}: {' '.join(command[:2])} timed out") from None
    if process.returncode not in statuses:
        raise ToolFailed(f"{folder.name}: {' '.join(command[:2])} ended with {process.returncode}\n{process.stderr}")
    return process


def _write_program(results: list[Result], folder: Path) -> dict[int, Result]:
    """Returns the owner of each line."""
    text, owners = host.PRELUDE, {}
    for result in results:
        first = text.count("\n") + 1
        text += f"\n// {result.kernel}\n{result.kernel.source}"
        owners |= dict.fromkeys(range(first, text.count("\n") + 1), result)
    folder.mkdir(parents=True)
    (folder / _SOURCE).write_text(f"{text}\n{host.main([result.kernel.seed for result in results])}")
    # Keeps out the configuration of any folder above.
    (folder / ".clang-tidy").touch()
    return owners


def _check(warptidy: str, folder: Path, owners: dict[int, Result]) -> None:
    output = _execute([warptidy, "check", _SOURCE, "--format", "json", "--cuda-path", "none",
                       "--checks=-cuda-unchecked-*"], folder, (0, 1)).stdout
    (folder / "check.json").write_text(output)
    report = json.loads(output)
    if len(report["kernels"]) < len({result.kernel.seed for result in owners.values()}):
        raise ToolFailed(f"{folder.name}: check did not list every kernel: {report['files']}")
    for kernel in report["kernels"]:
        owners[kernel["line"]].proved = kernel.get("proved", False)
    for finding in report["findings"]:
        if finding["check"] in _CLASSES:
            result, message = owners[finding["line"]], finding["message"]
            result.reported.setdefault(_CLASSES[finding["check"]],
                                       f"{_SOURCE}:{finding['line']}: {message} [{finding['check']}]")
            result.suspects += [(name, int(value)) for name, value in re.findall(r"(\w+) = (\d+)", message)]


def _emulate(result: Result, folder: Path, launches: int, schedule: str) -> None:
    # A process for each kernel, since a deadlock would end the launches of all the others.
    errors = _execute(["./kernels", *inputs.arguments(result.kernel, launches, result.suspects)], folder, (0, 66),
                      WARPTIDY_SCHEDULE=schedule, WARPTIDY_SEED="1").stderr
    for warning in _WARNING.finditer(errors):
        if warning[1] in _CLASSES:
            result.seen.setdefault(_CLASSES[warning[1]], warning[0])
            result.breaks_proof |= warning[1] not in _BEYOND_PROOFS
        if warning[1] == _UNINTENDED or warning[1] in _CLASSES and not result.kernel.mutation:
            result.invalid = result.invalid or warning[0]


def compare(kernels: list[Kernel], folder: Path, warptidy: str) -> list[Result]:
    results = [Result(kernel) for kernel in kernels]
    _check(warptidy, folder, _write_program(results, folder))
    _execute([warptidy, "run", _SOURCE, "--cuda-path", "none", "-o", "kernels"], folder, (0,))
    for result in results:
        _emulate(result, folder, _LAUNCHES, "lockstep")
        # A finding is refuted only after a longer search.
        for schedule in ("serial", "random"):
            if result.refuted:
                _emulate(result, folder, _WIDER_LAUNCHES, schedule)
    return results
