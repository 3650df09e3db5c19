"""Random data, and brute-force answers that share no code with the product."""

from itertools import permutations

import numpy as np
from scipy.optimize import linprog

import harmonist


def names(n):
    return [f"C{k + 1}" for k in range(n)]


def table(tableaux, column="winner", values=None):
    """Tableaux as lists of profiles. Without `values`, each first candidate wins."""
    lines = [",".join(["input", "candidate", column, *names(len(tableaux[0][0]))])]
    for t, profiles in enumerate(tableaux):
        for c, profile in enumerate(profiles):
            value = int(c == 0) if values is None else values[t][c]
            lines.append(",".join(map(str, [f"i{t}", f"o{c}", value, *profile])))
    return harmonist.read("\n".join(lines) + "\n")


def from_rows(rows):
    """Difference rows, or strings of W, L and e, as two-candidate tableaux."""
    rows = [[{"W": 1, "L": -1}.get(x, 0) for x in r] if isinstance(r, str) else r for r in rows]
    return table([[[max(-a, 0) for a in row], [max(a, 0) for a in row]] for row in rows])


def random_rows(seed, count, most_constraints=5, most_rows=6, largest=1):
    rng = np.random.default_rng(seed)
    for _ in range(count):
        shape = rng.integers(1, most_rows + 1), rng.integers(2, most_constraints + 1)
        rows = rng.integers(-largest, largest + 1, shape) * (rng.random(shape) < 0.85)
        if rng.random() < 0.6:  # make it consistent, by flipping the rows that a ranking breaks
            order = rng.permutation(shape[1])
            rows = [row if fits(row, order) else -row for row in rows if row.any()]
        if len(rows):
            yield np.array(rows).tolist()


def random_tableaux(seed, count, most_constraints=5, inputs=4, largest=2):
    rng = np.random.default_rng(seed)
    for _ in range(count):
        n = rng.integers(2, most_constraints + 1)
        yield [
            rng.integers(0, largest + 1, (rng.integers(1, 6), n)).tolist()
            for _ in range(rng.integers(1, inputs + 1))
        ]


def fits(row, order):
    return next((row[k] > 0 for k in order if row[k]), False)


def fitting_rankings(rows, n=None):
    orders = permutations(range(n or len(rows[0])))
    return {order for order in orders if all(fits(row, order) for row in rows)}


def best(profiles, order):
    keys = [tuple(profile[k] for k in order) for profile in profiles]
    return tuple(c for c, key in enumerate(keys) if key == min(keys))


def least_sum(rows, floor=1):
    rows = np.array(rows, dtype=float)
    found = linprog(np.ones(rows.shape[1]), -rows, -np.ones(len(rows)), bounds=(floor, None))
    return found.fun if found.status == 0 else None


def pair_numbers(pairs):
    """The rows behind pairs in data made by `from_rows`."""
    return [int(pair["input"][1:]) for pair in pairs]


def values(result):
    return tuple(result.values.values())
