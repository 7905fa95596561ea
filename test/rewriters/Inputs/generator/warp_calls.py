"""Shuffles and votes with no mask, or with a full one where lanes are missing. Shuffles stay inside a group."""

from dataclasses import replace
from random import Random

from .draft import Draft
from .lockstep import distances, over_distances
from .surroundings import DIVERGENT, UNIFORM, Scope, helper, nest, private_work, splitting_condition, surround, value
from .text import BARRIER, block, either, lines


def _call(name: str, mask: str, *operands: object) -> str:
    listed = ", ".join(map(str, operands))
    return f"__{name}_sync({mask}, {listed})" if mask else f"__{name}({listed})"


def _shuffle(draft: Draft, scope: Scope, mask: str) -> str:
    group = draft.group
    width = [] if group == 32 and draft.chance(0.7) else [group]
    form = draft.pick("butterfly", "sum", "scan", "broadcast", "pair")
    if form == "butterfly":
        return over_distances(draft, distances(group)[::-1],
                              lambda d: f"acc += {_call('shfl_xor', mask, 'acc', d)} * 3;")
    if form == "sum":
        return over_distances(draft, distances(group)[::-1],
                              lambda d: f"acc += {_call('shfl_down', mask, 'acc', d, *width)};")
    if form == "scan":
        def step(distance: str) -> str:
            below = draft.fresh("below")
            return lines(f"const unsigned {below} = {_call('shfl_up', mask, 'acc', distance, *width)};",
                         f"if (t % {group} >= {distance}) acc += {below};")
        return over_distances(draft, distances(group), step)
    if form == "broadcast":
        return f"acc ^= {_call('shfl', mask, value(draft, scope), draft.rng.randrange(group), *width)} + t;"
    return f"acc = acc * 3 + {_call('shfl_xor', mask, value(draft, scope), draft.rng.randrange(1, group))};"


def _vote(draft: Draft, scope: Scope, mask: str) -> str:
    test = draft.pick("acc & 1", f"acc % {draft.odd()} != 0", f"in[i] % {draft.odd()} == 0")
    return draft.pick(f"acc += __popc({_call('ballot', mask, test)});", f"acc ^= {_call('ballot', mask, test)};",
                      f"if ({_call(draft.pick('any', 'all'), mask, test)}) {private_work(draft, scope)}",
                      f"acc += {_call(draft.pick('any', 'all'), mask, test)} ? 5 : t;")


def _ptx(draft: Draft) -> str:
    got = draft.fresh("got")
    segment = (32 - draft.group) << 8
    code = draft.pick(f"shfl.bfly.b32 %0, %1, {draft.rng.randrange(1, draft.group)}, 31;",
                      f"shfl.idx.b32 %0, %1, 0, {segment | 31};", f"shfl.down.b32 %0, %1, 1, {segment | 31};",
                      f"{{ .reg .u32 r; .reg .pred p; shfl.up.b32 r|p, %1, 1, {segment}; @p add.u32 r, r, %1; "
                      "mov.u32 %0, r; }",
                      "{ .reg .pred p; setp.lt.s32 p, %1, 0; vote.ballot.b32 %0, p; }")
    return lines(f"unsigned {got};", f'asm volatile("{code}" : "=r"({got}) : "r"(acc));', f"acc = acc * 3 + {got};")


def _draft(rng: Random) -> Draft:
    return Draft(rng, rng.choice([2, 4, 8, 16, 32, 32]))


def maskless_shuffle(rng: Random) -> Draft:
    draft = _draft(rng)
    surround(draft, lambda scope: _shuffle(draft, scope, ""), DIVERGENT)
    return draft


def maskless_vote(rng: Random) -> Draft:
    draft = _draft(rng)
    surround(draft, lambda scope: _vote(draft, scope, ""), DIVERGENT)
    return draft


def maskless_ptx(rng: Random) -> Draft:
    draft = _draft(rng)
    surround(draft, lambda _: _ptx(draft), DIVERGENT)
    return draft


def full_mask(rng: Random) -> Draft:
    """The lanes that skip the branch wait at a barrier. In lockstep, the twin's active lanes are those that took it."""
    draft = Draft(rng, rng.choice([2, 4, 8, 16]))
    draft.declare("#define FULL_$ 0xffffffffu")
    mask = either(draft.pick("0xffffffff", "0xffffffffu", "~0u", "FULL_$"), "__activemask()")

    def calls(scope: Scope) -> str:
        form = draft.pick("direct", "direct", "direct", "helper", "mask passed on")
        if form == "mask passed on":
            draft.declare(block("__device__ unsigned withPartner_$(unsigned members, unsigned word)",
                                f"return word * 3 + __shfl_xor_sync(members, word, {draft.group // 2});"))
            return f"acc = withPartner_$({mask}, acc);"
        make = rng.choice([_shuffle, _vote])
        return helper(draft, make(draft, Scope(), mask)) if form == "helper" else make(draft, scope, mask)

    def branch(scope: Scope) -> str:
        inner = nest(draft, replace(scope, whole_block=False), calls, UNIFORM, int(draft.chance(0.3)))
        head = f"if ({splitting_condition(draft)})"
        if draft.chance(0.25):
            return lines(block(head, inner) + " " + block("else", f"cell[t] = {value(draft, scope)};"), BARRIER)
        return lines(draft.under(head, inner), BARRIER)

    surround(draft, branch, UNIFORM)
    return draft
