"""Builds many programs into one executable of the emulator, and runs them."""

import re
from dataclasses import dataclass
from pathlib import Path

from .process import Outcome, run
from .program import Arguments, Program
from .text import lines

BUILD_SECONDS = 600
RUN_SECONDS = 10
_INCLUDE = re.compile(r"^\s*#\s*include\s*<.*>", re.MULTILINE)
_DEFINED = re.compile(r"^\s*#\s*define\s+(\w+)", re.MULTILINE)


@dataclass(frozen=True)
class Executable:
    path: Path
    selector: Arguments = ()

    def run(self, arguments: Arguments, schedule: str = "lockstep", seed: int = 1) -> Outcome:
        return run([str(self.path), *self.selector, *arguments], self.path.parent, RUN_SECONDS,
                   {"WARPTIDY_SCHEDULE": schedule, "WARPTIDY_SEED": str(seed)})


# A failed build gives the compiler's complaint.
Builds = dict[Program, Executable | str]


def _bundle(texts: dict[Program, str]) -> str:
    """Gives each program a namespace, and undefines its macros: a repair's include guard would hide the next copy."""
    headers = sorted({line.strip() for text in texts.values() for line in _INCLUDE.findall(text)})
    return lines(
        "#include <cstring>", *headers,
        *(lines(*(f"#define {macro} {value}" for macro, value in program.defines),
                f"namespace {program.name} {{", f'#include "{program.name}.cu"', "}",
                *(f"#undef {macro}" for macro in _DEFINED.findall(text))) for program, text in texts.items()),
        "int main(int argc, char **argv) {",
        *(f'  if (!std::strcmp(argv[1], "{program.name}")) return {program.name}::main(argc - 1, argv + 1);'
          for program in texts),
        "  return 2;", "}\n")


def build(compiler: Path, folder: Path, texts: dict[Program, str], detect: bool) -> Builds:
    folder.mkdir(parents=True)
    for program, text in texts.items():
        (folder / f"{program.name}.cu").write_text(text)

    def compile_unit(name: str, flags: list[str]) -> Outcome:
        return run([str(compiler), "--cuda-path", "none", "-O1", "--schedule", "lockstep",
                    *([] if detect else ["--no-detect"]), *flags, f"{name}.cu", "-o", name], folder, BUILD_SECONDS)

    builds: Builds = {}
    together = dict(texts)
    while together:
        (folder / "bundle.cu").write_text(_bundle(together))
        outcome = compile_unit("bundle", [])
        if outcome.status == 0:
            return builds | {program: Executable(folder / "bundle", (program.name,)) for program in together}
        # Only a build of its own shows that the fault is the program's and not the bundle's.
        named = [program for program in together if re.search(rf"\b{program.name}\.cu:[\d:]+ error", outcome.errors)]
        for program in named or list(together):
            alone = compile_unit(program.name, program.flags)
            builds[program] = Executable(folder / program.name) if alone.status == 0 else alone.complaint()
            del together[program]
    return builds
