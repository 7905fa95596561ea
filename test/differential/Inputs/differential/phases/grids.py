"""Global memory that the blocks of a grid share."""

from ..draft import Draft
from ..text import block, lines


def grid_total(k: Draft) -> str:
    total = k.buffer("total")
    add = k.either("atomic made plain", f"atomicAdd({total}, acc);",
                   k.pick(f"*{total} += acc;", f"atomicAdd_block({total}, acc);"))
    return f"if (t == 0) {add}"


def cleared_total(k: Draft) -> str:
    total = k.buffer("total")
    place = k.either("place shared", f"{total}[blockIdx.x]", f"{total}[0]")
    return k.ordered(f"if (t == 0) {place} = 0;", f"atomicAdd(&{place}, acc);")


def block_results(k: Draft) -> str:
    results = k.buffer("results")
    return f"if (t == threads - 1) {results}[{k.either('place shared', 'blockIdx.x', '0')}] = in[i] + i;"


def neighbours(k: Draft) -> str:
    cells = k.buffer("cells")
    other = k.either("neighbour in another block", "i - t + (t + 1) % threads", "i + 1")
    return k.ordered(f"{cells}[i] = acc + i;", f"acc += {cells}[{other}];")


def last_block(k: Draft) -> str:
    """The last block to take a ticket sums what all have staged."""
    staged, sums = k.buffer("staged"), k.buffer("sums")
    k.helpers.append(f"__device__ unsigned tickets_{k.seed};")
    fence = k.either("fence dropped", "__threadfence();", k.pick("", "__threadfence_block();"))
    ticket = f"if (t == 0) last = atomicInc(&tickets_{k.seed}, gridDim.x - 1) == gridDim.x - 1;"
    total = block("if (last)", "__threadfence();", "unsigned sum = 0;",
                  f"for (unsigned b = 0; b < gridDim.x; ++b) sum += {staged}[b * threads + t];", f"{sums}[t] = sum;")
    return lines(k.fixed_shared("bool last"), k.ordered(lines(f"{staged}[i] = acc;", fence), ticket, total))
