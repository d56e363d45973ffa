"""Explores a project's files in several processes. The result does not depend on how many."""

from __future__ import annotations

import mmap
import multiprocessing
import signal
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from prefixlint.readers.python.evaluation.world import World
from prefixlint.readers.python.exploring import Explored, explore

_inherited: list[tuple[World, mmap.mmap]] = []  # What a forked process is given without a copy.


def explore_in_parallel(world: World, processes: int) -> Explored:
    paths = world.index.paths
    context = multiprocessing.get_context("fork")
    with (
        mmap.mmap(-1, len(paths)) as taken,
        ProcessPoolExecutor(processes - 1, context, _begin, (world, taken)) as pool,
    ):
        others = [pool.submit(_explore_share, rank, processes) for rank in range(1, processes)]
        try:
            found = explore(world, _share(paths, taken, 0, processes))
        finally:
            taken[:] = b"\1" * len(paths)  # After an error, the others need not go on.
        for other in others:
            found.absorb(other.result())
    return found


def _begin(world: World, taken: mmap.mmap) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    _inherited.append((world, taken))


def _explore_share(rank: int, processes: int) -> Explored:
    world, taken = _inherited[0]
    return explore(world, _share(world.index.paths, taken, rank, processes))


def _share(paths: Sequence[Path], taken: mmap.mmap, rank: int, processes: int) -> Iterator[Path]:
    """Neighbouring files use the same modules, so each process begins on a stretch of its own.

    There is no lock: a file that two of them take is only explored twice.
    """
    start = len(paths) * rank // processes
    for index in (*range(start, len(paths)), *reversed(range(start))):
        if not taken[index]:
            taken[index] = 1
            yield paths[index]
