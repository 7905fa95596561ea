"""The kinds of program, how often each is drawn, and the way from a seed to a program."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from . import collisions, divergent_barriers, lockstep, missing_barriers, shifts, statuses, warp_calls
from .draft import Draft
from .host import whole_program
from .program import Program
from .text import render


@dataclass(frozen=True)
class Kind:
    name: str
    percent: int
    compose: Callable[[Random], Draft]
    tolerated: str | None = None
    needs_unsafe: bool = False


_WARP_RACE = "cuda-warp-synchronous"
KINDS = (
    Kind("lockstep/plain", 5, lockstep.plain_exchange, _WARP_RACE),
    Kind("lockstep/volatile", 5, lockstep.volatile_exchange, _WARP_RACE),
    Kind("lockstep/reduction", 5, lockstep.reduction, _WARP_RACE),
    Kind("lockstep/arg-min", 3, lockstep.arg_min, _WARP_RACE),
    Kind("lockstep/scan", 3, lockstep.scan, _WARP_RACE),
    Kind("maskless/shuffle", 6, warp_calls.maskless_shuffle),
    Kind("maskless/vote", 3, warp_calls.maskless_vote),
    Kind("maskless/ptx", 2, warp_calls.maskless_ptx),
    Kind("mask/full", 6, warp_calls.full_mask),
    Kind("missing/straight", 5, missing_barriers.straight),
    Kind("missing/back-edge", 4, missing_barriers.back_edge),
    Kind("missing/in-branch", 3, missing_barriers.inside_branch),
    Kind("missing/global", 3, missing_barriers.in_global_memory),
    Kind("divergent/one-arm", 4, divergent_barriers.one_arm),
    Kind("divergent/both-arms", 2, divergent_barriers.both_arms),
    Kind("divergent/else-if", 2, divergent_barriers.else_if),
    Kind("divergent/return", 3, divergent_barriers.early_return),
    Kind("divergent/uneven-loop", 3, divergent_barriers.uneven_loop),
    Kind("divergent/guarded-loop", 2, divergent_barriers.loop_under_guard),
    Kind("divergent/warp-helper", 1, divergent_barriers.in_warp_helper),
    Kind("collision/update", 5, collisions.update, needs_unsafe=True),
    Kind("shift/device", 4, shifts.device_only, "cuda-shift-range"),
    Kind("shift/both-sides", 2, shifts.both_sides),
    Kind("shift/rotation", 2, shifts.rotation),
    Kind("shift/narrow-mask", 1, shifts.narrow_mask),
    Kind("status/dropped", 4, statuses.dropped_status, needs_unsafe=True),
    Kind("status/launch", 3, statuses.unchecked_launch, needs_unsafe=True),
    # Declining these is a right answer.
    Kind("trap/hidden-caller", 1, lockstep.hidden_caller, _WARP_RACE),
    Kind("trap/goto", 1, lockstep.jump_past_exchange, _WARP_RACE),
    Kind("trap/across-blocks", 1, missing_barriers.across_blocks),
    Kind("trap/wait-after-return", 2, divergent_barriers.warp_wait_after_return),
    Kind("trap/paired-barriers", 1, divergent_barriers.paired),
    Kind("trap/product", 1, collisions.product, needs_unsafe=True),
    Kind("trap/host-result", 1, shifts.host_only_result),
    Kind("trap/expected-failure", 1, statuses.expected_failure, needs_unsafe=True),
)

# Any hundred seeds in a row have the exact mix, and a few dozen come close to it.
_DECK = [kind for kind in KINDS for _ in range(kind.percent)]
_STRIDE = 39


def kind_of(seed: int) -> Kind:
    return _DECK[seed * _STRIDE % len(_DECK)]


def generate(seed: int) -> Program:
    kind = kind_of(seed)
    draft = kind.compose(Random(seed))
    code = whole_program(draft)
    defines = tuple((macro.replace("$", str(seed)), value) for macro, value in draft.defines)
    return Program(seed, kind.name, kind.needs_unsafe, render(code, seed, twin=False), render(code, seed, twin=True),
                   kind.tolerated, defines, draft.launch.argument_sets())
