"""Threads that update one place at once. The twin's updates are atomic, and commute."""

from random import Random

from .draft import Draft
from .surroundings import DIVERGENT, Scope, surround, value
from .text import block, either


def _target(draft: Draft) -> str:
    # The surroundings write `cell` and `out`, and leave these two alone.
    index = draft.pick(f"in[i] % {draft.pick('8', '16', '37')}", "acc & 15", "0", "t / 4 % 8", "t % 8")
    return f"{draft.pick('place', 'work')}[{index}]"


def _update(draft: Draft, scope: Scope) -> str:
    target, amount = _target(draft), draft.pick("2", "in[i] & 7", value(draft, scope))
    faulty, function, operand = draft.rng.choices([
        (f"{target}++;", "atomicAdd", "1"), (f"++{target};", "atomicAdd", "1"),
        (f"{target} += {amount};", "atomicAdd", amount), (f"{target} = {target} + ({amount});", "atomicAdd", amount),
        (f"{target} -= {amount};", "atomicSub", amount), (f"{target} |= 1u << lane;", "atomicOr", "1u << lane")],
        [4, 2, 6, 3, 1, 1])[0]
    return either(faulty, f"{function}(&{target}, {operand});")


def update(rng: Random) -> Draft:
    draft = Draft(rng, 1)
    surround(draft, lambda scope: _update(draft, scope), DIVERGENT, needs_last_barrier=True)
    return draft


def product(rng: Random) -> Draft:
    """No atomic function multiplies."""
    draft = Draft(rng, 1)
    draft.declare(either("", block("__device__ void multiply_$(unsigned *at, unsigned by)",
                                   "unsigned guess = 0, seen;",
                                   "while ((seen = atomicCAS(at, guess, guess * by)) != guess) guess = seen;")))
    target = _target(draft)
    surround(draft, lambda _: either(f"{target} *= in[i] | 1;", f"multiply_$(&{target}, in[i] | 1);"), DIVERGENT,
             needs_last_barrier=True)
    return draft
