#!/usr/bin/env python3
"""Prints warptidy's speed as ratios: to clang-tidy, and to itself. docs/performance.md gives the method."""

import argparse
import operator
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import inputs
from programs import Check, Cost, Peer, Timing, Warptidy, in_turn, read_timings

COMPARISONS = {">=": operator.ge, "<=": operator.le}


@dataclass(frozen=True)
class Row:
    work: str
    figure: float
    detail: str
    # A comparison and a bound. A row without one is for information.
    target: tuple[str, float] | None = None

    def holds(self) -> bool:
        return not self.target or bool(COMPARISONS[self.target[0]](self.figure, self.target[1]))

    def __str__(self) -> str:
        target = f"{self.target[0]} {self.target[1]:g} {'holds' if self.holds() else 'MISSED'}" if self.target else ""
        return f"{self.work:<52} {self.figure:7.2f}  {target:<15} {self.detail}"


class Benchmark:
    def __init__(self, options: argparse.Namespace, scratch: Path) -> None:
        self.options = options
        self.scratch = scratch
        self.own = Warptidy(options.warptidy, options.cuda_path, scratch / "cache")
        self.peer = Peer(options.clang_tidy, options.cuda_path, options.warptidy.parents[1] / "share/warptidy/headers")

    def seconds(self, cost: Cost) -> float:
        return cost.cpu if self.options.cpu else cost.wall

    def against_peer(self, work: str, own: Cost, peer: Cost, least: float | None, note: str = "") -> Row:
        return Row(work, self.seconds(peer) / self.seconds(own),
                   f"{self.seconds(own):.2f} s against {self.seconds(peer):.2f} s{note}",
                   (">=", least) if least else None)

    def peer_on_sound(self, files: list[Path]) -> Cost:
        cost, parsed = self.peer.check(files)
        if parsed < len(files):
            raise RuntimeError(f"clang-tidy cannot parse {len(files) - parsed} of the files in {files[0].parent}")
        return cost

    def new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.scratch))

    @cached_property
    def first_runs(self) -> dict[Path, Check]:
        runs = {}
        for tree in self.options.tree:
            self.own.empty_cache()
            runs[tree] = self.own.check(tree, self.options.jobs)
        return runs

    def small(self) -> Iterator[Row]:
        files = sorted(self.options.small.glob("*.cu"))
        own = in_turn(self.own.check_warm(file).cost for file in files)
        yield self.against_peer(f"{len(files)} small files, a process each, warm", own, self.peer_on_sound(files), 12)

    def trees(self) -> Iterator[Row]:
        for tree, first in self.first_runs.items():
            peer, parsed = self.peer.check(first.units(), tree, self.options.jobs)
            yield self.against_peer(f"{tree.name}, empty cache", first.cost, peer, 3,
                                    f"; clang-tidy finds no error in {parsed} of {len(first.units())} files")

    def again(self) -> Iterator[Row]:
        for tree in self.options.tree:
            self.own.empty_cache()
            first, second = (self.own.check(tree, self.options.jobs, keeps=True) for _ in range(2))
            if first.report != second.report or second.units():
                raise RuntimeError(f"the second run on {tree} is no repeat of the first")
            yield self.against_peer(f"{tree.name}, second run against first", second.cost, first.cost, 20)

    def library_round(self, folder: Path) -> list[Cost]:
        """The peer; then warptidy from an empty cache, and three times from one that holds only the prelude."""
        user = folder / "user.cu"
        self.own.empty_cache()
        costs = [self.peer_on_sound([user]), self.own.check(user).cost]
        self.own.empty_cache()
        self.own.check(folder / "plain.cu")
        return costs + [self.own.check(user).cost for _ in range(3)]

    def libraries(self) -> Iterator[Row]:
        for library, text in inputs.LIBRARY_USERS.items():
            folder = self.new_folder()
            (folder / "plain.cu").write_text(inputs.reduction(1))
            (folder / "user.cu").write_text(text)
            # One file is too short a job for one run to tell.
            rounds = [self.library_round(folder) for _ in range(5)]
            peer, cold, first, second, later = (sorted(costs, key=self.seconds)[2] for costs in zip(*rounds))
            yield self.against_peer(f"{library}, first time", first, peer, 2)
            yield self.against_peer(f"{library}, second time, which stores it", second, peer, None)
            yield self.against_peer(f"{library}, warm", later, peer, 2)
            yield self.against_peer(f"{library}, with no prelude in the cache either", cold, peer, None)

    def analysis(self) -> Iterator[Row]:
        timings = (read_timings(self.options.times) if self.options.times
                   else [each for run in self.first_runs.values() for each in run.timings])

        def of_kind(kind: str) -> list[Timing]:
            return [each for each in timings if each.kind == kind]

        checks, units = (sum(each.seconds for each in of_kind(kind)) for kind in ("checks", "unit"))
        yield Row("analysis, as a share of the units' time", checks / units,
                  f"{checks:.2f} s of {units:.2f} s", ("<=", 0.25))
        slowest = max(of_kind("kernel"), key=lambda each: each.seconds)
        yield Row(f"seconds for the slowest of {len(of_kind('kernel'))} kernels", slowest.seconds,
                  slowest.subject, ("<=", 2))

    def jobs(self) -> Iterator[Row]:
        tree = self.options.tree[0]
        two, one = self.own.check_warm(tree, 2), self.own.check(tree, 1)
        if one.report != two.report:
            raise RuntimeError(f"-j 1 and -j 2 give different reports on {tree}")
        yield Row(f"-j 2 against -j 1 on {tree.name}", one.cost.wall / two.cost.wall,
                  f"{two.cost.wall:.2f} s against {one.cost.wall:.2f} s; the reports are identical", (">=", 1.7))

    def cost_of_generated(self, write: Callable[[Path, int], None], size: int) -> Cost:
        folder = self.new_folder()
        write(folder, size)
        run = self.own.check(folder)
        if {kernel["status"] for kernel in run.report["kernels"]} != {"analysed"}:
            raise RuntimeError(f"{write.__name__} of size {size} is not analysed in full")
        return run.cost

    def cost_of_crowd(self, crowd: inputs.Crowd, steps: int, action: Sequence[str]) -> Cost:
        """The median of three runs, of which each must find every fault or repair it."""
        def findings(run: Check) -> int:
            if {each["status"] for each in run.report["kernels"] + run.report["files"]} != {"analysed"}:
                raise RuntimeError(f"{steps} times '{crowd.step}' is not analysed in full")
            return sum(each["check"] in crowd.checks for each in run.report["findings"])

        costs = []
        for _ in range(3):
            folder = self.new_folder()
            crowd.write(folder, steps)
            run = self.own.check(folder)
            if (found := findings(run)) < max(crowd.findings * steps, 1):
                raise RuntimeError(f"{steps} times '{crowd.step}' gives only {found} findings")
            if action[0] == "fix":
                run = self.own.check(folder, action=action)
                if left := findings(self.own.check(folder)):
                    raise RuntimeError(f"fix leaves {left} findings of {steps} times '{crowd.step}'")
            costs.append(run.cost)
        return sorted(costs, key=self.seconds)[1]

    def crowds(self) -> Iterator[Row]:
        for action, crowds, size, most in (("check", inputs.UNCHECKED_CALLS, 300, 12),
                                           ("fix --unsafe", inputs.UNCHECKED_CALLS, 300, 12),
                                           ("fix", inputs.SHUFFLES, 10, 12), ("fix", inputs.RACES, 10, None)):
            for what, crowd in crowds.items():
                few, many = (self.seconds(self.cost_of_crowd(crowd, steps, action.split()))
                             for steps in (size, 10 * size))
                yield Row(f"{action.split()[0]}, {10 * size} {what} against {size}", many / few,
                          f"{many:.2f} s against {few:.2f} s", ("<=", most) if most else None)

    def scaling(self) -> Iterator[Row]:
        # Fills the cache.
        self.cost_of_generated(inputs.many_files, 1)
        for what, write, size in (("files", inputs.many_files, 50), ("kernels in a file", inputs.many_kernels, 200),
                                  ("stages in a kernel", inputs.long_kernel, 1000)):
            few, many = (self.cost_of_generated(write, count) for count in (size, 10 * size))
            yield Row(f"time for {10 * size} {what} against {size}", self.seconds(many) / self.seconds(few),
                      f"{self.seconds(many):.2f} s against {self.seconds(few):.2f} s", ("<=", 12))
            if write is inputs.many_files:
                yield Row(f"memory for {10 * size} {what} against {size}", many.peak_mib / few.peak_mib,
                          f"{many.peak_mib:.0f} MiB against {few.peak_mib:.0f} MiB", ("<=", 1.1))
        yield from self.crowds()

    def emulator(self) -> Iterator[Row]:
        source = Path(__file__).resolve().with_name("matrix_multiply.cu")
        for what, flags, most in (("with detectors", (), 12), ("--no-detect", ("--no-detect",), 1)):
            ratios = sorted(self.own.emulated_ratio(source, flags) for _ in range(3))
            yield Row(f"emulated product over the host loop, {what}", ratios[1],
                      f"elapsed; from {ratios[0]:.2f} to {ratios[-1]:.2f}", ("<=", most))


# Each row, with the options of which it needs one.
ROWS: dict[str, tuple[Callable[[Benchmark], Iterator[Row]], list[str]]] = {
    "small": (Benchmark.small, ["small"]),
    "trees": (Benchmark.trees, ["tree"]),
    "again": (Benchmark.again, ["tree"]),
    "libraries": (Benchmark.libraries, []),
    "analysis": (Benchmark.analysis, ["tree", "times"]),
    "jobs": (Benchmark.jobs, ["tree"]),
    "scaling": (Benchmark.scaling, []),
    "emulator": (Benchmark.emulator, []),
}


def existing(text: str) -> Path:
    if not Path(text).exists():
        raise argparse.ArgumentTypeError(f"'{text}' does not exist")
    return Path(text).resolve()


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=list(ROWS), help="default: all")
    parser.add_argument("--small", type=existing, metavar="FOLDER", help="small, self-contained .cu files")
    parser.add_argument("--tree", type=existing, metavar="FOLDER", action="append",
                        help="a project; may be repeated, and the row 'jobs' takes the first")
    parser.add_argument("--times", type=existing, metavar="FILE",
                        help="a WARPTIDY_TIMES file of other runs, for the row 'analysis'")
    parser.add_argument("--jobs", type=int, default=2, help="processes that either tool gets for a tree")
    parser.add_argument("--cpu", action="store_true", help="compare CPU time, which a busy machine disturbs less")
    parser.add_argument("--warptidy", type=existing, default=str(Path(__file__).parents[1] / "build/bin/warptidy"))
    parser.add_argument("--clang-tidy", default="clang-tidy-22")
    parser.add_argument("--cuda-path", type=existing, default="/usr/local/cuda")
    options = parser.parse_args()
    for row in options.rows:
        if (needs := ROWS[row][1]) and not any(getattr(options, option) for option in needs):
            parser.error(f"the row '{row}' needs --{' or --'.join(needs)}")
    if options.small and not any(options.small.glob("*.cu")):
        parser.error(f"{options.small} holds no .cu file")
    return options


def main() -> int:
    options = parse_options()
    all_hold = True
    with tempfile.TemporaryDirectory() as scratch:
        benchmark = Benchmark(options, Path(scratch))
        for name in options.rows:
            for row in ROWS[name][0](benchmark):
                print(row, flush=True)
                all_hold &= row.holds()
    return 0 if all_hold else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (RuntimeError, OSError) as failure:
        print(f"speed.py: {failure}", file=sys.stderr)
        sys.exit(2)
