"""The verb `sweep`: `learn` for every combination of files, rules and seeds."""

from __future__ import annotations

import json
import os
import signal
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor, as_completed
from contextlib import contextmanager
from hashlib import sha256
from itertools import product
from typing import Any

from harmonist.api.learn import learn
from harmonist.api.read import Reading, load
from harmonist.data.tableaux import Tableaux
from harmonist.display.files import plain
from harmonist.errors import choice, error, unused, whole
from harmonist.learners.rules import RULES
from harmonist.learners.sweep_store import SweepStore
from harmonist.progress import listening, tick
from harmonist.results.base import Result
from harmonist.results.tabular import SweepResult


def sweep(
    data: object,
    *,
    rule: str | Sequence[str] | None = None,
    runs: int = 1,
    seed: int = 0,
    store: str | os.PathLike[str] | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    executor: Executor | None = None,
    **options: Any,
) -> Result:
    """Run `learn` on each file with each rule and `runs` seeds. Other options go to `learn`.

    With `store`, each run is saved as it ends, and the same call later does only what is missing.
    Runs go to `executor`, to the Dask `scheduler` at an address, or to all local cores.
    """
    reading: Any = {key: options.pop(key) for key in Reading.__annotations__ if key in options}
    files = [load(source, reading) for source in (data if isinstance(data, list) else [data])]
    names = [rule] if isinstance(rule, str) else rule or []
    rules: list[Any] = [
        choice("rule", name.strip(), RULES) for listed in names for name in listed.split(",")
    ]
    seeds = range(whole("seed", seed, 0), seed + whole("runs", runs, 1, 10**5))
    options = {key: value for key, value in options.items() if value is not None}
    if runs > 1:
        options.setdefault("order", "random")
    jobs = {
        sha256(
            json.dumps([digest, name, seed, plain(options)], sort_keys=True).encode()
        ).hexdigest(): (file, name, seed)
        for (file, digest), name, seed in product(
            [(f, _digest(f)) for f in files], rules or [None], seeds
        )
    }
    if not jobs:
        raise error("There is no file to sweep.")
    kept = SweepStore(store)
    missing = [key for key in jobs if key not in kept.runs]
    if missing:
        with _executor(executor, scheduler, workers, len(missing)) as pool:
            futures = {pool.submit(_run, *jobs[key], options): key for key in missing}
            try:
                tick("Sweeping", len(jobs) - len(missing), len(jobs))
                for done, future in enumerate(as_completed(futures), len(jobs) - len(missing) + 1):
                    kept.add(futures[future], future.result())
                    tick("Sweeping", done, len(jobs))
            finally:
                for future in futures if executor else ():
                    future.cancel()
    warnings = dict.fromkeys(
        f"{jobs[key][0].source}: {w}" for key in jobs for w in kept.runs[key]["warnings"]
    )
    return SweepResult(
        options={"rule": rules, "runs": runs, "seed": seed, **options},
        warnings=list(warnings),
        _runs=[{k: v for k, v in kept.runs[key].items() if k != "warnings"} for key in jobs],
        _resumed=len(jobs) - len(missing),
    )


def _digest(data: Tableaux) -> str:
    """Changes when the data do, so that a stored run is never reused for an edited file."""
    digest = sha256(json.dumps([data.source, data.names, plain(data.presets)]).encode())
    for array in (data.offsets, data.violations, data.counts, data.winners):
        digest.update(b"" if array is None else array.astype("<f8").tobytes())
    return digest.hexdigest()


def _run(data: Tableaux, rule: str | None, seed: int, options: dict[str, Any]) -> dict[str, Any]:
    with listening(None):
        found = learn(data, rule=rule, seed=seed, **options).to_dict()
    return {
        "file": data.source,
        "rule": found["options"]["rule"],
        "model": found["model"],
        "seed": seed,
        "ending": found.get("ending", "finished"),
        "updates": found["updates"],
        "bound": found["bound"],
        **{key: found.get("fit", {}).get(key) for key in ("mean_absolute_error", "log_likelihood")},
        "values": found["values"],
        "warnings": found["warnings"],
    }


@contextmanager
def _executor(
    given: Executor | None, scheduler: str | None, workers: int | None, jobs: int
) -> Iterator[Executor]:
    if given is not None:
        unused("with an executor", scheduler=scheduler, workers=workers)
        yield given
    elif scheduler is not None:
        unused("with --scheduler", workers=workers)
        with _dask_client(scheduler) as client:
            yield client.get_executor(pure=False)
    else:
        import loky

        count = min(
            whole("workers", loky.cpu_count() if workers is None else workers, 1, 1024), jobs
        )
        pool = loky.ProcessPoolExecutor(
            count, initializer=signal.signal, initargs=(signal.SIGINT, signal.SIG_IGN)
        )
        try:
            yield pool
        finally:
            pool.shutdown(kill_workers=True)


def _dask_client(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise error("--scheduler needs Dask.", "Install Harmonist with its dask extra.") from None
    try:
        return Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError):
        raise error(f"No Dask scheduler answers at {address}.", "Check the address.") from None
