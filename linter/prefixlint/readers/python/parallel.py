"""Explores the seeds in several processes. The result does not depend on how many."""

from __future__ import annotations

import gc
import multiprocessing
import os
import signal
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor

from prefixlint.readers.python.code.definitions import Function
from prefixlint.readers.python.evaluation.world import World
from prefixlint.readers.python.exploring import Explored, explore

_SEEDS_FOR_A_PROCESS = 100  # Each one repeats some work, which fewer seeds do not repay.
_MAX_PROCESSES = 4

# Forked processes find the parsed project here, and are spared a copy of it.
_shared: list[tuple[World, Sequence[Function]]] = []


def explore_in_parallel(world: World, seeds: Sequence[Function], jobs: int) -> Explored:
    """With 0 jobs, the number of seeds and of processors decides."""
    processes = min(
        jobs or min(len(seeds) // _SEEDS_FOR_A_PROCESS, os.cpu_count() or 1, _MAX_PROCESSES),
        len(seeds),
    )
    if processes < 2 or "fork" not in multiprocessing.get_all_start_methods():
        return explore(world, seeds)
    # Neighbouring files use the same modules, so each process takes one stretch of them.
    bounds = [len(seeds) * share // processes for share in range(processes + 1)]
    _shared.append((world, seeds))
    gc.freeze()
    try:
        context = multiprocessing.get_context("fork")
        with ProcessPoolExecutor(
            processes - 1, context, signal.signal, (signal.SIGINT, signal.SIG_DFL)
        ) as pool:
            others = pool.map(_explore_stretch, bounds[1:-1], bounds[2:])
            found = _explore_stretch(bounds[0], bounds[1])
            for other in others:
                found.absorb(other)
    finally:
        _shared.pop()
    return found


def _explore_stretch(start: int, stop: int) -> Explored:
    world, seeds = _shared[-1]
    return explore(world, seeds[start:stop])
