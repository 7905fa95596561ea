"""Composes a seed's kernel from phases, and mutates every other one or so."""

from dataclasses import dataclass
from random import Random

from . import host, surroundings
from .draft import Draft, Parameter, Site
from .functions import function, parameters
from .phases import PHASES, Phase
from .text import block, indent, lines, mentions


@dataclass(frozen=True)
class Kernel:
    seed: int
    # With its helpers and its launch.
    source: str
    phases: list[str]
    parameters: list[Parameter]
    mutation: Site | None

    def __str__(self) -> str:
        mutation = f"{self.mutation.mutation} in {self.mutation.kind}" if self.mutation else "not mutated"
        return f"seed {self.seed} ({', '.join(self.phases)}; {mutation})"


def _choose_phases(k: Draft) -> list[Phase]:
    fitting = [phase for phase in PHASES if phase.fits(k)]
    count, closed = k.pick(1, 1, 2, 2, 3, 4), k.chance(0.3)
    return (k.rng.sample([phase for phase in fitting if not phase.last], count - closed)
            + k.rng.sample([phase for phase in fitting if phase.last], int(closed)))


def _write_phase(k: Draft, phase: Phase, shares_scratch: bool) -> tuple[str, str]:
    scratch_in_use = k.scratch_words > 0
    k.kind, k.offers_scratch, k.touches_memory = phase.name, shares_scratch, False
    name, code = phase.name, phase.write(k)
    repeating = () if phase.last else (surroundings.loop, surroundings.loop, surroundings.helper_twice)
    if not phase.bare and k.chance(0.45):
        surround = k.pick(surroundings.helper, surroundings.uniform_branch, *repeating)
        k.kind = surround.__name__
        name, code = f"{name} in {k.kind}", surround(k, code)
    else:
        code = block("", code)
    if scratch_in_use and mentions(code, "scratch"):
        k.kind = "scratch_reuse"
        code = k.ordered("", code)
    return name, code


def _write(k: Draft) -> tuple[str, list[str]]:
    phases, shares_scratch = _choose_phases(k), k.chance(0.4)
    names, code = zip(*(_write_phase(k, phase, shares_scratch) for phase in phases))
    # A thread that skips a barrier and then does nothing has returned, which the emulator does not report.
    guard = "" if phases[-1].last else k.pick("", "if (i < n) ")
    body = lines("extern __shared__ unsigned scratch[];" if k.scratch_words else "", "unsigned acc = in[i];", *code,
                 f"{guard}out[i] = acc;")
    taken = parameters(k, body)
    kernel = function(k, f"__global__ void kernel_{k.seed}({', '.join(taken.values())})", body)
    return indent(lines(*k.helpers, kernel, host.launcher(k, list(taken)))), list(names)


def generate(seed: int) -> Kernel:
    k, rng, mutation = Draft(seed), Random(f"mutation {seed}"), None
    source, phases = _write(k)
    if k.sites and rng.random() < 0.55:
        # The mutation is drawn before its site, or the many barriers would crowd out the rest.
        name = rng.choice(sorted({site.mutation for site in k.sites}))
        at = rng.choice([at for at, site in enumerate(k.sites) if site.mutation == name])
        mutation = k.sites[at]
        # To the emulator a fence before an atomic or volatile write is a release, which would hide the race.
        k = Draft(seed, at, fences="atomic" not in source and "volatile" not in source)
        source, phases = _write(k)
    return Kernel(seed, source, phases, k.parameters, mutation)
