"""Writes faulty CUDA programs from seeds, has `warptidy fix` repair them, and judges the results."""

import argparse
import os
import shutil
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice
from pathlib import Path

from . import gpu_sample
from .fixer import FixFailed
from .judge import Settings, judge
from .kinds import KINDS, generate, kind_of
from .summary import summarise

BATCH = 50


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="generator", description=__doc__)
    add = parser.add_argument
    add("--count", type=int, default=200, help="the number of programs (default: %(default)s)")
    add("--first", type=int, default=0, metavar="SEED", help="the first seed (default: %(default)s)")
    add("--kind", default="", metavar="PREFIX", help="take only the seeds of kinds that start with this")
    add("--least-repaired", type=float, default=80, metavar="PERCENT",
        help="fail if fewer of the programs with a finding are repaired (default: %(default)s)")
    add("--unsafe", action="store_true", help="use fix --unsafe for all kinds, not only those that need it")
    add("--audit", action="store_true", help="vet every reference, not only those of broken programs")
    add("--nvcc", type=int, default=0, metavar="N", help="also compile N of the repaired programs with nvcc")
    add("--gpu-folder", type=Path, metavar="FOLDER", help="leave those N there, with their outputs and run.sh")
    add("--show", type=int, metavar="SEED", help="only print this program")
    add("--twin", action="store_true", help="with --show, print its reference instead")
    add("--keep", type=Path, metavar="FOLDER", help="work in this new folder, and keep the repairs and executables")
    add("--verbose", action="store_true", help="list every program that was not repaired, with the reason")
    add("--warptidy", default="warptidy", metavar="PROGRAM", help="the program whose fix is judged")
    add("--emulator", default="warptidy-nvcc", metavar="PROGRAM", help="the emulator's compiler")
    add("--jobs", type=int, default=os.cpu_count(), help="batches at a time (default: one a core)")
    return parser


def _show(seed: int, twin: bool) -> None:
    program = generate(seed)
    print(program.reference if twin else program.source, end="")
    print(f"// kind: {program.kind}\n// flags: {' '.join(program.flags)}")
    for arguments in program.argument_sets:
        print(f"// arguments: {' '.join(arguments)}")


def _measure(options: argparse.Namespace, settings: Settings, folder: Path) -> bool:
    seeds = (seed for seed in count(options.first) if kind_of(seed).name.startswith(options.kind))
    programs = [generate(seed) for seed in islice(seeds, options.count)]
    size = min(BATCH, -(-len(programs) // options.jobs))
    batches = [programs[start:start + size] for start in range(0, len(programs), size)]
    with ThreadPoolExecutor(options.jobs) as pool:
        judged = pool.map(lambda batch: judge(batch, folder / f"from-{batch[0].seed}", settings), batches)
        verdicts = {verdict.program: verdict for batch in judged for verdict in batch}
        if options.nvcc:
            gpu_folder = options.gpu_folder or folder / "gpu"
            gpu_folder.mkdir(parents=True)
            sample = list(pool.map(lambda verdict: gpu_sample.build_with_nvcc(verdict, gpu_folder),
                                   gpu_sample.choose(list(verdicts.values()), options.nvcc)))
            gpu_sample.write_script(sample, gpu_folder)
            verdicts |= {verdict.program: verdict for verdict in sample}
            print(f"nvcc was given {len(sample)} repaired programs")
    return summarise(list(verdicts.values()), options.least_repaired, options.verbose)


def main() -> int:
    parser = _parser()
    options = parser.parse_args()

    def located(name: str) -> Path:
        return Path(shutil.which(name) or parser.error(f"cannot find {name}")).absolute()

    if min(options.count, options.jobs) < 1 or min(options.first, options.nvcc, options.show or 0) < 0:
        parser.error("--count and --jobs must be positive, and no number can be negative")
    if options.show is not None:
        _show(options.show, options.twin)
        return 0
    if not any(kind.name.startswith(options.kind) for kind in KINDS):
        parser.error(f"no kind starts with {options.kind}")
    if options.gpu_folder and not options.nvcc:
        parser.error("--gpu-folder needs --nvcc")
    for new_folder in (options.keep, options.gpu_folder):
        if new_folder and new_folder.exists():
            parser.error(f"{new_folder} exists already")
    if options.nvcc:
        located("nvcc")
    settings = Settings(located(options.warptidy), located(options.emulator), options.unsafe, options.audit)
    try:
        with tempfile.TemporaryDirectory() as scratch:
            return 0 if _measure(options, settings, (options.keep or Path(scratch)).absolute()) else 1
    except FixFailed as failure:
        print(failure, file=sys.stderr)
        return 2


sys.exit(main())
