"""Work of a whole block that is right when a barrier stands between each phase and the next."""

from .draft import Draft
from .surroundings import Scope, private_work, value
from .text import BARRIER, block, lines


def far_index(draft: Draft) -> str:
    """For some threads, this is a thread of another warp."""
    return draft.pick("threads - 1 - t", "(t + 32) % threads", "(t + 1) % threads", f"(t + {draft.odd()}) % threads",
                      "t / 2", "0")


def write(draft: Draft, scope: Scope, element: str = "cell[{}]") -> str:
    return lines(private_work(draft, scope) if draft.chance(0.2) else "",
                 f"{element.format('t')} {draft.pick('=', '=', '+=')} {value(draft, scope)};")


def read(draft: Draft, element: str = "cell[{}]") -> str:
    other = element.format(far_index(draft))
    return draft.pick(f"acc += {other};", f"acc = acc * {draft.odd()} + {other};", f"out[i] += {other};",
                      f"for (int j = 0; j < 3; ++j) acc = acc * 3 + {element.format('(t + 16 * j) % threads')};")


def alternating(draft: Draft, scope: Scope, count: int, element: str = "cell[{}]") -> list[str]:
    """Threads write their own cell, then read that of another, and so on."""
    return [read(draft, element) if number % 2 else write(draft, scope, element) for number in range(count)]


def with_barriers(phases: list[str]) -> str:
    return f"\n{BARRIER}\n".join(phases)


def guarded_one_by_one(flag: str, phases: list[str]) -> str:
    return with_barriers([block(f"if ({flag})", phase) for phase in phases])
