"""Races between warps. The twin has the barrier that the program lacks."""

from collections.abc import Callable
from random import Random

from . import phases
from .draft import Draft
from .launch import POWERS_OF_TWO
from .surroundings import UNIFORM, Scope, surround, uniform_loop, value
from .text import BARRIER, block, either, lines

_MISSING = either("", BARRIER)


def _surrounded(draft: Draft, body: Callable[[Draft, Scope], str]) -> Draft:
    surround(draft, lambda scope: lines(body(draft, scope), BARRIER if scope.repeated else ""), UNIFORM)
    return draft


def _one_left_out(draft: Draft, steps: list[str]) -> str:
    gap = draft.rng.randrange(1, len(steps))
    return lines(phases.with_barriers(steps[:gap]), _MISSING, phases.with_barriers(steps[gap:]))


def _in_place(draft: Draft, element: str) -> str:
    own, other = element.format("t"), element.format(f"(t + {draft.odd()}) % threads")
    update = f"{own} {draft.pick('=', '+=', '^=')} {{}} + acc;"
    return either(update.format(other), block("", f"const unsigned got = {other};", BARRIER, update.format("got")))


def _straight(draft: Draft, scope: Scope, element: str = "cell[{}]") -> str:
    form = draft.pick("phases", "phases", "phases", "in place", "one thread")
    if form == "in place":
        return _in_place(draft, element)
    if form == "one thread":
        first = element.format("0")
        return lines(f"if (t == 0) {first} = {value(draft, scope)};", _MISSING, f"acc += {first};")
    return _one_left_out(draft, phases.alternating(draft, scope, draft.rng.choice([2, 2, 3, 4]), element))


def straight(rng: Random) -> Draft:
    return _surrounded(Draft(rng, 1), _straight)


def in_global_memory(rng: Random) -> Draft:
    draft = Draft(rng, 1)
    element = "work[{}]" if draft.launch.blocks == 1 else "work[blockIdx.x * threads + ({})]"
    return _surrounded(draft, lambda _, scope: _straight(draft, scope, element))


def _tiles(draft: Draft, scope: Scope) -> str:
    return uniform_loop(draft, scope,
                        lambda inner: lines(phases.with_barriers(phases.alternating(draft, inner, 2)), _MISSING))


def _tree(draft: Draft, scope: Scope) -> str:
    return lines(phases.write(draft, scope), BARRIER,
                 block("for (int half = threads / 2; half > 0; half /= 2)",
                       f"if (t < half) cell[t] {draft.pick('+=', '^=')} cell[t + half];", _MISSING),
                 "if (t == 0) acc += cell[0];")


def back_edge(rng: Random) -> Draft:
    if rng.random() < 0.3:
        return _surrounded(Draft(rng, 1, POWERS_OF_TWO), _tree)
    return _surrounded(Draft(rng, 1), _tiles)


def _branch(draft: Draft, scope: Scope) -> str:
    test = draft.pick("t < n", "t % 3 != 1", "t >= 4", "acc % 4 != 0", "t < threads - 2", "lane != 5")
    steps = [phases.write(draft, scope), f"acc += cell[{draft.pick('(t + 32) % threads', 'threads - 1 - t')}];"]
    if draft.chance(0.3):
        steps.reverse()
    return either(block(f"if ({test})", *steps),
                  block("", f"const bool inside = {test};", phases.guarded_one_by_one("inside", steps)))


def inside_branch(rng: Random) -> Draft:
    return _surrounded(Draft(rng, 1), _branch)


def across_blocks(rng: Random) -> Draft:
    """No barrier mends this. `work` starts as a copy of `in`, so the twin reads that."""
    draft = Draft(rng, 1)
    draft.launch.blocks = rng.randint(2, 3)
    draft.add_kernel(f"work[i] = {either('work', 'in')}[i + {rng.choice([1, 2, 32])}] + acc;", False)
    return draft
