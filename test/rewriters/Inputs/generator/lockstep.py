"""Lanes that exchange values through shared memory and trust their warp to run in lockstep.

Groups touch only their own cells, so neither the order of warps nor that of a branch's arms can matter.
"""

from collections.abc import Callable
from random import Random

from .draft import Draft
from .launch import POWERS_OF_TWO, WARP
from .surroundings import DIVERGENT, UNIFORM, Scope, guard, helper, nest, surround, value
from .text import BARRIER, block, lines


def distances(group: int) -> list[int]:
    return [1 << power for power in range(group.bit_length() - 1)]


def over_distances(draft: Draft, steps: list[int], step: Callable[[str], str]) -> str:
    """Repeats a step for distances that double or halve: in a loop, or written out."""
    if len(steps) == 1 or draft.chance(0.4):
        return lines(*(step(str(distance)) for distance in steps))
    advance = f"d <= {steps[-1]}; d *= 2" if steps[0] < steps[-1] else f"d > 0; {draft.pick('d /= 2', 'd >>= 1')}"
    return lines("#pragma unroll" if draft.chance(0.2) else "",
                 draft.under(f"for (int d = {steps[0]}; {advance})", step("d")))


def _partner(draft: Draft) -> str:
    group = draft.group
    return draft.pick(f"t ^ {draft.rng.randrange(1, group)}", f"t ^ {draft.rng.choice(distances(group))}",
                      f"t - t % {group} + (t + 1) % {group}", f"t | {group - 1}", f"t & ~{group - 1}")


def _exchange(draft: Draft, scope: Scope) -> str:
    other, own = f"cell[{_partner(draft)}]", value(draft, scope)
    seen = draft.fresh("seen")
    return draft.pick(f"cell[t] {draft.pick('+=', '^=', '=')} {other} * {draft.odd()} + acc;",
                      f"cell[t] = cell[t] * 3 + {other};",
                      f"cell[t] = {own};\nacc += {other};",
                      f"const unsigned {seen} = {other};\ncell[t] = {seen} + {own};",
                      f"if (t % {draft.group} == 0) cell[t] = {own};\nacc += cell[t - t % {draft.group}];",
                      f"cell[t ^ 1] = {own};\nacc ^= cell[t];")


def _exchanges(rng: Random, volatile: bool) -> Draft:
    draft = Draft(rng, rng.choice([2, 4, 8, 16, 32]), volatile=volatile)
    surround(draft, lambda scope: lines(*(_exchange(draft, scope) for _ in range(rng.randint(1, 2)))), DIVERGENT)
    return draft


def plain_exchange(rng: Random) -> Draft:
    return _exchanges(rng, False)


def volatile_exchange(rng: Random) -> Draft:
    return _exchanges(rng, True)


def _block_reduction(rng: Random, step: Callable[[str], str]) -> Draft:
    """The textbook form: barriers down to 64 cells, and the first warp does the rest."""
    draft = Draft(rng, WARP, POWERS_OF_TWO, volatile=rng.random() < 0.8)

    def reduce(scope: Scope) -> str:
        tail = over_distances(draft, distances(2 * WARP)[::-1], step)
        return lines(f"cell[t] = {value(draft, scope)};", BARRIER,
                     block("for (int half = threads / 2; half > 32; half /= 2)",
                           block("if (t < half)", step("half")), BARRIER),
                     draft.under("if (t < 32)", helper(draft, tail) if draft.chance(0.4) else tail),
                     "if (t == 0) acc += cell[0];", BARRIER if scope.repeated else "")

    draft.add_kernel(nest(draft, Scope(), reduce, UNIFORM, rng.randint(0, 1)), True)
    return draft


def _in_groups(rng: Random, rising: bool, step: Callable[[Draft, str], str]) -> Draft:
    draft = Draft(rng, rng.choice([4, 8, 16, 32, 32]), volatile=rng.random() < 0.8)
    steps = distances(draft.group)[::1 if rising else -1]
    surround(draft, lambda scope: lines(f"cell[t] = {value(draft, scope)};",
                                        over_distances(draft, steps, lambda distance: step(draft, distance)),
                                        "acc += cell[t];"), DIVERGENT)
    return draft


def reduction(rng: Random) -> Draft:
    form = rng.choice(["cell[t] += cell[t + {0}];", "cell[t] = cell[t] + cell[t + {0}];",
                       "cell[t] = cell[t] ^ cell[t + {0}];", "cell[t] = acc = cell[t] + cell[t + {0}];"])
    if rng.random() < 0.6:
        return _block_reduction(rng, form.format)
    return _in_groups(rng, False, lambda draft, d: f"if (t % {draft.group} < {d}) {form.format(d)}")


def arg_min(rng: Random) -> Draft:
    test = rng.choice(["cell[t + {0}] < cell[t]", "cell[t] < cell[t + {0}]"])
    moves = rng.choice(["cell[t] = cell[t + {0}];", "cell[t] = cell[t + {0}];\nplace[t] = place[t + {0}];"])
    if rng.random() < 0.6:
        return _block_reduction(rng, lambda d: block(f"if ({test.format(d)})", moves.format(d)))
    return _in_groups(rng, False, lambda draft, d: block(f"if (t % {draft.group} < {d} && {test.format(d)})",
                                                         moves.format(d)))


def scan(rng: Random) -> Draft:
    form = rng.choice(["if (t % {1} >= {0}) cell[t] += cell[t - {0}];",
                       "if (t % {1} >= {0}) cell[t] = cell[t - {0}] + cell[t];",
                       "cell[t] += t % {1} >= {0} ? cell[t - {0}] : 0;"])
    return _in_groups(rng, True, lambda draft, d: form.format(d, draft.group))


def hidden_caller(rng: Random) -> Draft:
    """Whole warps call the helper by name, and part of a warp through a pointer."""
    draft = Draft(rng, rng.choice([2, 4, 8]), volatile=True)
    parameters = "volatile unsigned *cell, int t, unsigned &acc"
    draft.declare(block(f"__device__ void trade_$({parameters})", _exchange(draft, Scope()).replace("in[i]", "t")))
    draft.declare(f"__device__ void (*chosen_$)({parameters}) = trade_$;")
    draft.add_kernel("trade_$(cell, t, acc);", True)
    draft.add_kernel(guard(draft, Scope(), lambda _: "chosen_$(cell, t, acc);"), True)
    return draft


def jump_past_exchange(rng: Random) -> Draft:
    draft = Draft(rng, rng.choice([2, 4, 8]), volatile=True)
    draft.add_kernel(lines(guard(draft, Scope(), lambda _: "goto done;"),
                           block("", nest(draft, Scope(False), lambda scope: _exchange(draft, scope), UNIFORM, 1)),
                           "done:"), True)
    return draft
