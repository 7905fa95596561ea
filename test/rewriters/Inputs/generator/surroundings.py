"""The guards, loops, helpers and names that real code has around a fault."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from .draft import Draft
from .launch import WARP
from .text import BARRIER, block, lines, mentions

# What a repair might call its own variables.
TEMPTING_NAMES = ("lanes", "mask", "newValue", "active", "taken", "value")
_DEVICE_ONLY = re.compile(r"__|Idx|asm|atomic|_\$")


@dataclass(frozen=True)
class Scope:
    """What is known at a place in a kernel."""

    whole_block: bool = True
    repeated: bool = False
    values: tuple[str, ...] = ()


Body = Callable[[Scope], str]
Wrapper = Callable[[Draft, Scope, Body], str]


def value(draft: Draft, scope: Scope) -> str:
    """An expression that touches nothing of other threads."""
    return f"{draft.pick('acc', f'acc * {draft.odd()}')} + {draft.pick('t', 'in[i]', *scope.values, *scope.values)}"


def private_work(draft: Draft, scope: Scope) -> str:
    return draft.pick(f"acc = {value(draft, scope)};", f"acc ^= acc >> {draft.odd()};",
                      f"out[i] += acc % {draft.odd()};")


def uniform_condition(draft: Draft) -> str:
    return draft.pick("rounds > 1", "blockIdx.x != 1", "n > 4", "blockIdx.x % 2 == 0")


def splitting_condition(draft: Draft) -> str:
    """Parts the lanes of a warp, in groups. The group must be smaller than a warp."""
    group = draft.group
    some = draft.rng.randrange(group, WARP, group)
    return draft.pick(f"t < {some}", f"lane < {some}", f"lane >= {some}", f"(t & {group}) == 0", f"t >= {some}")


def condition(draft: Draft) -> str:
    """Holds in some threads of the block, and is the same in a group."""
    group, runs = draft.group, draft.launch.runs
    options = ["t < n", "t < n", "t < 32", "t / 32 % 2 == 0", f"in[{'i' if group == 1 else f'i / {group}'}] % 4 != 0"]
    if group < WARP:
        options += [splitting_condition(draft), splitting_condition(draft)]
    if all(run.threads // 2 % group == 0 for run in runs):
        options += ["t < threads / 2"] * 2
    if draft.launch.two_dimensional and all(run.width % group == 0 for run in runs):
        options += ["threadIdx.y == 0", "threadIdx.y % 2 == 0"]
    # A test that is repeated under its own negation would make dead code.
    test = draft.pick(*([option for option in options if option not in draft.conditions] or options))
    draft.conditions.add(test)
    return test


def negated(test: str) -> str:
    for operator, opposite in ((" < ", " >= "), (" >= ", " < "), (" == ", " != "), (" != ", " == ")):
        if operator in test:
            return test.replace(operator, opposite)
    return f"!({test})"


def _inside_loop(scope: Scope, counter: str, whole_block: bool) -> Scope:
    return Scope(scope.whole_block and whole_block, True, (*scope.values, counter))


def _trips(draft: Draft, scope: Scope) -> str:
    # Only the outermost loop may be long, or runs would take too long.
    return draft.pick("2", "3") if scope.repeated else draft.pick("rounds", "rounds", "4")


def uniform_guard(draft: Draft, scope: Scope, body: Body) -> str:
    return draft.under(f"if ({uniform_condition(draft)})", body(scope))


def uniform_loop(draft: Draft, scope: Scope, body: Body) -> str:
    counter, trips = draft.fresh("turn"), _trips(draft, scope)
    inner = body(_inside_loop(scope, counter, True))
    form = draft.pick("up", "up", "down", "while", "do")
    if form == "while":
        return lines(f"int {counter} = 0;", block(f"while ({counter} < {trips})", inner, f"++{counter};"))
    if form == "do":
        return lines(f"int {counter} = 0;", block("do", inner) + f" while (++{counter} < {trips});")
    if form == "down":
        return draft.under(f"for (int {counter} = {trips}; {counter} > 0; --{counter})", inner)
    counter_type = draft.pick("int", "int", "unsigned char", "short")
    return draft.under(f"for ({counter_type} {counter} = 0; {counter} < {trips}; ++{counter})", inner)


def guard(draft: Draft, scope: Scope, body: Body) -> str:
    return draft.under(f"if ({condition(draft)})", body(replace(scope, whole_block=False)))


def guard_with_other_arm(draft: Draft, scope: Scope, body: Body) -> str:
    inner = body(replace(scope, whole_block=False))
    arms = [inner, f"cell[t] = {value(draft, scope)};" if "cell[t]" in inner else private_work(draft, scope)]
    draft.rng.shuffle(arms)
    return block(f"if ({condition(draft)})", arms[0]) + " " + block("else", arms[1])


def uneven_loop(draft: Draft, scope: Scope, body: Body) -> str:
    counter = draft.fresh("k")
    head = draft.pick(f"int {counter} = t; {counter} < threads + n; {counter} += threads",
                      f"int {counter} = 0; {counter} <= t / {draft.group} % 3; ++{counter}")
    return draft.under(f"for ({head})", body(_inside_loop(scope, counter, False)))


def loop_with_jump(draft: Draft, scope: Scope, body: Body) -> str:
    counter = draft.fresh("turn")
    test = draft.pick(f"(t / {draft.group} + {counter}) % 4 == 3", f"{counter} >= 5 && {condition(draft)}",
                      negated(condition(draft)))
    return block(f"for (int {counter} = 0; {counter} < {_trips(draft, scope)}; ++{counter})",
                 f"if ({test}) {draft.pick('continue', 'break')};", body(_inside_loop(scope, counter, False)))


def narrowing_loop(draft: Draft, scope: Scope, body: Body) -> str:
    """Takes whole warps in the first rounds, and splits one only later."""
    counter, reach = draft.fresh("level"), draft.fresh("reach")
    return lines(f"int {reach} = 256;",
                 block(f"for (int {counter} = 0; {counter} < {_trips(draft, scope)}; ++{counter})",
                       draft.under(f"if (t < {reach})", body(_inside_loop(scope, counter, False))),
                       BARRIER if scope.whole_block else "",
                       f"if ({reach} > {draft.group}) {reach} /= 2;"))


def tempting_name(draft: Draft, scope: Scope, body: Body) -> str:
    name = draft.fresh(draft.pick(*TEMPTING_NAMES))
    return lines(f"const unsigned {name} = acc % {draft.odd()};", body(replace(scope, values=(*scope.values, name))),
                 f"acc += {name};")


def neighbours(draft: Draft, scope: Scope, body: Body) -> str:
    return lines(private_work(draft, scope), body(scope), private_work(draft, scope))


UNIFORM: tuple[Wrapper, ...] = (uniform_guard, uniform_loop, uniform_loop, tempting_name, neighbours)
DIVERGENT: tuple[Wrapper, ...] = (*UNIFORM, guard, guard, guard, guard_with_other_arm, uneven_loop, loop_with_jump,
                                  narrowing_loop)


def nest(draft: Draft, scope: Scope, body: Body, wrappers: tuple[Wrapper, ...], depth: int) -> str:
    if depth == 0:
        return body(scope)
    return draft.rng.choice(wrappers)(draft, scope, lambda inner: nest(draft, inner, body, wrappers, depth - 1))


def helper(draft: Draft, code: str) -> str:
    """Moves the code into a function, and returns the statement that calls it."""
    types = {"cell": f"{draft.cell_type} *", "place": f"{draft.cell_type} *", "in": "const unsigned *",
             "out": "unsigned *", "work": "unsigned *", **dict.fromkeys("t lane i threads n rounds".split(), "int ")}
    used = [name for name in types if mentions(code, name)]
    parameters = "".join(f", {types[name]}{name}" for name in used)
    name = draft.fresh("step") + "_$"
    call = f"{name}({', '.join(['acc', *used])});"
    qualifiers = draft.pick("__device__", "static __device__", "__device__ __forceinline__")
    if not _DEVICE_ONLY.search(code) and draft.chance(0.15):
        qualifiers = "__host__ __device__"
    if draft.chance(0.5):
        draft.declare(block(f"{qualifiers} void {name}(unsigned &acc{parameters})", code))
        return call
    draft.declare(block(f"{qualifiers} unsigned {name}(unsigned acc{parameters})", code, "return acc;"))
    return f"acc = {call}"


def surround(draft: Draft, body: Body, wrappers: tuple[Wrapper, ...], needs_last_barrier: bool = False) -> None:
    """Adds the kernels that run the body: directly, or through a helper with up to three callers."""
    divergent = wrappers is DIVERGENT

    def add_kernel(inner: Body, callers: int) -> None:
        returns = divergent and not needs_last_barrier and draft.chance(0.2)
        scope = Scope(whole_block=not returns)
        depths = [draft.rng.choice([0, 1, 1, 1, 2] if divergent else [0, 0, 1]) for _ in range(callers)]
        code = (f"\n{BARRIER}\n" if divergent and not returns else "\n").join(
            nest(draft, scope, inner, wrappers, depth) for depth in depths)
        draft.add_kernel(lines(f"if ({negated(condition(draft))}) return;" if returns else "", code),
                         needs_last_barrier or not returns and draft.chance(0.7 if divergent else 0.35))

    if draft.chance(0.7):
        add_kernel(body, 1)
        return
    call = helper(draft, nest(draft, Scope(not divergent, True), body, wrappers, int(draft.chance(0.3))))
    add_kernel(lambda _: call, draft.rng.randint(1, 2))
    if draft.chance(0.3):
        add_kernel(lambda _: call, 1)
