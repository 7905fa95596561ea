"""Runs warptidy and its peer, clang-tidy, and measures them."""

import json
import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

TRIVIAL_CHECK = "misc-unused-alias-decls"
HEADER_SUFFIXES = {".h", ".hh", ".hpp", ".cuh"}


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float
    # Of the largest process.
    peak_mib: float


@dataclass(frozen=True)
class Outcome:
    cost: Cost
    status: int
    output: str


@dataclass(frozen=True)
class Timing:
    """A line of the file that WARPTIDY_TIMES names."""

    kind: str
    seconds: float
    subject: str


@dataclass(frozen=True)
class Check:
    cost: Cost
    report: dict[str, Any]
    timings: list[Timing]

    def units(self) -> list[Path]:
        return sorted({Path(each.subject) for each in self.timings if each.kind == "unit"})


def measure(command: Sequence[str | Path], folder: Path, environment: dict[str, str]) -> Outcome:
    start = time.perf_counter()
    with subprocess.Popen(command, cwd=folder, env=os.environ | environment, text=True, errors="replace",
                          stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    cost = Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
    return Outcome(cost, process.returncode, output)


def in_turn(costs: Iterable[Cost]) -> Cost:
    walls, cpus, peaks = zip(*((cost.wall, cost.cpu, cost.peak_mib) for cost in costs))
    return Cost(sum(walls), sum(cpus), max(peaks))


def read_timings(log: Path) -> list[Timing]:
    rows = (line.split("\t", 2) for line in log.read_text(errors="surrogateescape").splitlines())
    return [Timing(kind, float(seconds), subject) for kind, seconds, subject in rows]


@dataclass(frozen=True)
class Warptidy:
    binary: Path
    toolkit: Path
    cache: Path

    def empty_cache(self) -> None:
        shutil.rmtree(self.cache, ignore_errors=True)

    def check(self, path: Path, jobs: int = 1, action: Sequence[str] = ("check",), keeps: bool = False) -> Check:
        command = [str(self.binary), *action, "--format=json", f"--cuda-path={self.toolkit}", f"-j{jobs}", str(path),
                   *([] if keeps else ["--no-cache"])]
        with tempfile.NamedTemporaryFile() as log:
            outcome = measure(command, path if path.is_dir() else path.parent,
                              {"XDG_CACHE_HOME": str(self.cache), "WARPTIDY_TIMES": log.name})
            if outcome.status not in (0, 1, 3):
                raise RuntimeError(f"warptidy ended with status {outcome.status} on {path}")
            return Check(outcome.cost, json.loads(outcome.output), read_timings(Path(log.name)))

    def check_warm(self, path: Path, jobs: int = 1) -> Check:
        """The third run: the cache takes a library in when it is asked for a second time."""
        return [self.check(path, jobs) for _ in range(3)][-1]

    def emulated_ratio(self, source: Path, flags: Sequence[str]) -> float:
        """Runs a program that times itself, and prints its ratio last."""
        outcome = measure([self.binary, "run", "-O2", *flags, source], source.parent,
                          {"XDG_CACHE_HOME": str(self.cache)})
        if outcome.status != 0:
            raise RuntimeError(f"warptidy run ended with status {outcome.status} on {source}")
        return float(outcome.output.split()[-1])


@dataclass(frozen=True)
class Peer:
    """clang-tidy with one trivial check, and with the help that it needs to parse old code at all."""

    binary: str
    toolkit: Path
    # warptidy's own: what CUDA has removed, and the flags that accept what nvcc does.
    headers: Path

    def flags_for(self, file: Path, header_folders: Iterable[Path]) -> list[str]:
        flags = [f"-isystem{self.toolkit}/include", f"-isystem{self.toolkit}/include/cccl", "-w", "-ferror-limit=0"]
        if file.suffix not in (".c", ".cc", ".cpp", ".cxx"):
            flags += ["-xcuda", "--cuda-device-only", "--cuda-gpu-arch=sm_90", f"--cuda-path={self.toolkit}",
                      "-nocudainc", "-nocudalib", "-Xclang=-target-sdk-version=12.9",
                      "-include", f"{self.headers}/overlay/warptidy_toolkit.h",
                      *(self.headers / "flags.txt").read_text().split()]
        nearest_first = sorted(header_folders, key=lambda folder: (os.path.relpath(folder, file).count("/"), folder))
        return [*flags, *(f"-idirafter{folder}" for folder in (*nearest_first, self.headers / "overlay"))]

    def check(self, files: Sequence[Path], tree: Path | None = None, jobs: int = 1) -> tuple[Cost, int]:
        """One process a file, as run-clang-tidy does. Gives the cost, and how many files parsed without an error."""
        folders = {file.parent for file in tree.rglob("*") if file.suffix in HEADER_SUFFIXES} if tree else set()
        commands = [[self.binary, "--quiet", f"--config={{Checks: '-*,{TRIVIAL_CHECK}'}}", str(file), "--",
                     *self.flags_for(file, folders)] for file in files]
        start = time.perf_counter()
        with ThreadPoolExecutor(jobs) as pool:
            outcomes = list(pool.map(lambda command: measure(command, Path.cwd(), {}), commands))
        wall = time.perf_counter() - start
        total = in_turn(outcome.cost for outcome in outcomes)
        return Cost(wall, total.cpu, total.peak_mib), sum(outcome.status == 0 for outcome in outcomes)
