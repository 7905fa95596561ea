"""Arrays that are just large enough, and cells that must be given a first value."""

from ..draft import FULL, Draft
from ..text import block, lines


def exact_tile(k: Draft) -> str:
    margin = k.pick(1, 2, 4)
    size = k.threads + k.either("array too short", margin, margin - 1)
    return lines(k.fixed_shared(f"unsigned tight[{size}]"),
                 k.ordered(lines(f"tight[t + {margin}] = acc;", f"if (t < {margin}) tight[t] = 0;"),
                           "acc += tight[t];"))


def own_index(k: Draft) -> str:
    index = k.either("index of the grid", "t", "i")
    return lines(k.fixed_shared(f"unsigned mine[{k.threads}]"),
                 k.ordered(f"mine[{index}] = acc;", "acc += mine[threads - 1 - t];"))


def padded_tail(k: Draft) -> str:
    padding = k.either("first value dropped", " else part[t] = 0;", "")
    return lines(k.fixed_shared(f"unsigned part[{k.threads}]"),
                 k.ordered(f"if (i < n) part[t] = acc;{padding}", "acc += part[threads - 1 - t];"))


def cleared_counter(k: Draft) -> str:
    clear = k.either("first value dropped", "if (t == 0) counter = 0;", "")
    return lines(k.fixed_shared("unsigned counter"),
                 k.ordered(clear, "atomicAdd(&counter, acc & 3);", "acc += counter;"))


def warp_totals(k: Draft) -> str:
    fetch = k.either("first value dropped", "lane < threads / 32 ? totals[lane] : 0", "totals[lane]")
    return lines(k.fixed_shared("unsigned totals[32]"),
                 k.ordered("if (lane == 0) totals[warp] = acc;", f"unsigned all = {fetch};"),
                 block("for (int d = 16; d > 0; d /= 2)", f"all += __shfl_xor_sync({FULL}, all, d);"), "acc += all;")
