"""Barriers that only some threads reach. The twin guards each phase, and all threads wait between them."""

from collections.abc import Callable
from dataclasses import replace
from random import Random

from . import phases
from .draft import Draft
from .surroundings import (TEMPTING_NAMES, UNIFORM, Scope, condition, helper, negated, nest, private_work, surround,
                           value)
from .text import BARRIER, block, either, lines


def _surrounded(rng: Random, body: Callable[[Draft, Scope], str]) -> Draft:
    draft = Draft(rng, 1)
    surround(draft, lambda scope: lines(body(draft, scope), BARRIER if scope.repeated else ""), UNIFORM)
    return draft


def _test(draft: Draft) -> str:
    # The arms change `acc`, so a repair cannot evaluate that test twice.
    return "acc % 4 != 0" if draft.chance(0.12) else condition(draft)


def _chain(tests: list[str], arms: list[str]) -> str:
    heads = [f"{'else ' if number else ''}if ({test})" for number, test in enumerate(tests)] + ["else"]
    return " ".join(block(head, arm) for head, arm in zip(heads, arms))


def _branch(draft: Draft, scope: Scope, waiting: list[bool], has_else: bool) -> str:
    """A chain of arms, of which those marked as waiting have the same number of barriers."""
    count = draft.rng.choice([2, 2, 2, 3, 4])
    tests = [_test(draft) for _ in range(len(waiting) - has_else)]
    if len(tests) > 1:
        tests[0] = draft.pick("t % 8 == 7", "t >= 36", "t < 4")
    arms = [phases.alternating(draft, scope, count) if waits else
            [phases.write(draft, scope) if draft.chance(0.3) else private_work(draft, scope)] + [""] * (count - 1)
            for waits in waiting]
    twin_arms = [list(arm) for arm in arms]
    outer = after = ""
    if draft.chance(0.4):
        # A local that lives across a barrier, and may hide one that is used after the branch.
        name, start, number = draft.fresh(draft.pick(*TEMPTING_NAMES)), value(draft, scope), waiting.index(True)
        arms[number][0] = lines(f"const unsigned {name} = {start};", arms[number][0])
        arms[number][-1] += f"\nacc ^= {name};"
        twin_arms[number][0] = lines(f"carried = {start};", twin_arms[number][0])
        twin_arms[number][-1] += "\nacc ^= carried;"
        if draft.chance(0.5):
            outer, after = f"const unsigned {name} = t * {draft.odd()};", f"acc += {name};"
    faulty = _chain(tests, [phases.with_barriers(arm) if waits else arm[0] for arm, waits in zip(arms, waiting)])
    chosen = "".join(f"({test}) ? {number} : " for number, test in enumerate(tests)) + str(len(tests))
    twin = block("", f"const int arm = {chosen};", "unsigned carried = 0;", phases.with_barriers(
        [_chain([f"arm == {number}" for number in range(len(tests))], list(phase)) for phase in zip(*twin_arms)]))
    return lines(outer, either(faulty, twin), after)


def one_arm(rng: Random) -> Draft:
    waiting = rng.choice([[True], [True], [True, False], [False, True]])
    return _surrounded(rng, lambda draft, scope: _branch(draft, scope, waiting, len(waiting) == 2))


def both_arms(rng: Random) -> Draft:
    return _surrounded(rng, lambda draft, scope: _branch(draft, scope, [True, True], True))


def else_if(rng: Random) -> Draft:
    waiting = rng.choice([[False, True], [False, True], [False, True, False], [True, True, True]])
    return _surrounded(rng, lambda draft, scope: _branch(draft, scope, waiting, len(waiting) == 3))


def _after_return(draft: Draft, wait: str, twin_wait: str) -> Draft:
    test = draft.pick("t < n", _test(draft))
    steps = phases.alternating(draft, Scope(), draft.rng.choice([2, 2, 3, 4]))
    loop = ""
    if draft.chance(0.25):
        loop, steps = "for (int turn = 0; turn < rounds; ++turn)", [*steps, ""]
    leave = draft.pick("", "", "", "out[i] = 7;")
    faulty, twin = phases.with_barriers(steps), phases.guarded_one_by_one("stays", steps)
    draft.add_kernel(either(
        lines(draft.under(f"if ({negated(test)})", lines(leave, "return;")), wait,
              block(loop, faulty) if loop else faulty),
        lines(f"const bool stays = {test};", block("if (!stays)", leave), twin_wait, block(loop, twin),
              "if (!stays) return;")), False)
    return draft


def early_return(rng: Random) -> Draft:
    return _after_return(Draft(rng, 1), "", "")


def warp_wait_after_return(rng: Random) -> Draft:
    """The vote counts on the missing lanes to have exited."""
    draft = Draft(rng, 1)
    form = draft.pick("constant", "variable", "library")
    vote = f"__ballot_sync({'0xffffffffu' if form == 'constant' else 'rounds > 0 ? ~0u : 1u'}, acc & 1)"
    if form == "library":
        draft.includes.append("cooperative_groups.h")
        vote = "cooperative_groups::tiled_partition<32>(cooperative_groups::this_thread_block()).ballot(acc & 1)"
    return _after_return(draft, f"acc += {vote};", "acc += __ballot_sync(0xffffffffu, stays && (acc & 1));")


def _loop(draft: Draft, scope: Scope, entry: str, header: tuple[str, str, str], leave: str = "") -> str:
    start, test, advance = header
    steps = [*phases.alternating(draft, replace(scope, values=(*scope.values, "k")), 2), ""]
    body = lines(f"if ({leave}) break;" if leave else "", phases.with_barriers(steps))
    faulty = (block(f"for ({start}; {test}; {advance})", body) if draft.chance(0.8)
              else block("", f"{start};", block(f"while ({test})", body, f"{advance};")))
    goes_on = f"busy && {test}" + (f" && !({leave})" if leave else "")
    twin = block("", f"{start};", f"bool busy = {entry or 'true'};",
                 block(f"while (__syncthreads_or(busy = {goes_on}))",
                       phases.guarded_one_by_one("busy", [*steps[:-1], f"{advance};"])))
    return either(block(f"if ({entry})", faulty) if entry else faulty, twin)


def _uneven(draft: Draft, scope: Scope) -> str:
    trips = "2" if scope.repeated else "rounds"
    if draft.chance(0.15):
        return _loop(draft, scope, "", ("int k = 0", f"k < {trips}", "++k"), f"k > 0 && {negated(condition(draft))}")
    return _loop(draft, scope, "", draft.rng.choice([
        ("int k = t", f"k < threads * {trips} + n", "k += threads"),
        ("int k = t", "k < threads + n", "k += threads"),
        ("int k = 0", f"k < t % {draft.rng.randint(2, 5)} + 1", "++k"),
        ("int k = t / 32 + 1", "k > 0", "--k"),
        ("unsigned k = in[i] % 16", "k != 0", "k /= 2"),
        # A thread that went on counting while it idles would wrap around and start again.
        ("unsigned char k = t < 32 ? 0 : 250", "k < (t < 32 ? 12 : 253)", "++k")]))


def uneven_loop(rng: Random) -> Draft:
    return _surrounded(rng, _uneven)


def _guarded(draft: Draft, scope: Scope) -> str:
    trips = "2" if scope.repeated else draft.pick("rounds", "3")
    return _loop(draft, scope, _test(draft), ("int k = 0", f"k < {trips}", "++k"))


def loop_under_guard(rng: Random) -> Draft:
    return _surrounded(rng, _guarded)


def in_warp_helper(rng: Random) -> Draft:
    """Block barriers in a function that only the first warp calls."""
    draft = Draft(rng, 32, volatile=rng.random() < 0.5)
    wait = either(BARRIER, "__syncwarp();")
    call = helper(draft, block(f"for (int d = {rng.choice([4, 16])}; d > 0; d /= 2)",
                               f"const unsigned sum = cell[t] * 3 + cell[t {draft.pick('+', '^')} d];", wait,
                               "cell[t] = sum;", wait))
    draft.add_kernel(nest(draft, Scope(), lambda _: lines(f"if (t < 32) {call}", BARRIER), UNIFORM, rng.randint(0, 1)),
                     True)
    return draft


def paired(rng: Random) -> Draft:
    """The barriers of two branches meet. Lifted one by one, the readers would run before the writers."""
    draft = Draft(rng, 32)
    produce, consume = phases.write(draft, Scope()), f"acc += cell[{draft.pick('t % 32', '31 - t % 32')}];"
    draft.add_kernel(either(lines(block("if (t >= 32)", BARRIER, consume), block("if (t < 32)", produce, BARRIER)),
                            lines(block("if (t < 32)", produce), BARRIER, block("if (t >= 32)", consume))), False)
    return draft
