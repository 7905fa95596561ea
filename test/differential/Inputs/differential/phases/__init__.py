"""The kinds of phase. Each returns statements that change `acc`, and is correct for all data unless it is mutated."""

from dataclasses import dataclass
from typing import Callable

from ..draft import Draft
from . import branches, buffers, counters, extents, grids, iterations, reductions, shifts, tiles, warps


@dataclass(frozen=True)
class Phase:
    write: Callable[[Draft], str]
    fits: Callable[[Draft], bool] = lambda _: True
    # Threads may skip its barriers or warp calls, and would deadlock if they went on to wait elsewhere.
    last: bool = False
    # Every block must run it, and only once.
    bare: bool = False

    @property
    def name(self) -> str:
        return self.write.__name__


def _whole_warps(k: Draft) -> bool:
    return k.threads % 32 == 0


def _power_of_two(k: Draft) -> bool:
    return k.threads & (k.threads - 1) == 0


def _two_dimensional(k: Draft) -> bool:
    return k.y > 1


PHASES = [
    *map(Phase, (tiles.exchange, tiles.private_slots, tiles.halo, tiles.table, tiles.lagged)),
    Phase(tiles.transpose, _two_dimensional), Phase(tiles.product, _two_dimensional),
    *map(Phase, (iterations.smoothing, iterations.double_buffer, iterations.periodic_flush, iterations.odd_even_sort,
                 iterations.pointer_jumping)),
    Phase(iterations.bitonic_merge, _power_of_two),
    *map(Phase, (reductions.tree, reductions.interleaved_tree, reductions.sized_tree, reductions.scan)),
    Phase(reductions.arg_max, _power_of_two), Phase(reductions.sweep_scan, _power_of_two),
    Phase(reductions.warp_tail, lambda k: _power_of_two(k) and k.threads >= 64),
    Phase(reductions.shuffle_reduction, _whole_warps), Phase(reductions.shuffle_scan, _whole_warps),
    *(Phase(write, _whole_warps) for write in (warps.butterfly, warps.warp_exchange, warps.ballot_ranks)),
    Phase(warps.partial_warp, lambda k: not _whole_warps(k)),
    *(Phase(write, _whole_warps, last=True)
      for write in (warps.vote_in_branch, warps.leading_lanes, warps.shuffle_in_branch)),
    *map(Phase, (counters.broadcast, counters.flag, counters.maximum, counters.histogram, counters.private_histogram,
                 counters.global_histogram, counters.queue)),
    *map(Phase, (buffers.in_place, buffers.stencil, buffers.elimination, buffers.grid_stride, buffers.two_passes)),
    *(Phase(write, last=True)
      for write in (branches.guarded_tile, branches.chunks, branches.branch_on_shared, branches.convergence)),
    *map(Phase, (shifts.rotation, shifts.bit_mask, shifts.unpacking)),
    *map(Phase, (extents.exact_tile, extents.own_index, extents.padded_tail, extents.cleared_counter)),
    Phase(extents.warp_totals, _whole_warps),
    *map(Phase, (grids.grid_total, grids.cleared_total, grids.block_results, grids.neighbours)),
    Phase(grids.last_block, bare=True),
]
