"""MaxEnt beside a vectorised L-BFGS-B fit, and its memory on a million candidates."""

import subprocess
import sys
import tempfile
from pathlib import Path

from common import compared, corpus, timed

# isort: split
import numpy as np
from scipy.optimize import minimize

import harmonist

data = harmonist.read(corpus("maxent/hungarian.txt"))


def baseline():
    violations, counts, starts, owner = data.violations, data.counts, data.offsets[:-1], data.owner
    tokens = np.add.reduceat(counts, starts)[owner]

    def loss(weights):
        harmony = -violations @ weights
        harmony -= np.maximum.reduceat(harmony, starts)[owner]
        logs = harmony - np.log(np.add.reduceat(np.exp(harmony), starts))[owner]
        return -counts @ logs, (counts - tokens * np.exp(logs)) @ violations

    return minimize(loss, np.zeros(10), jac=True, method="L-BFGS-B", bounds=[(0, None)] * 10).x


theirs, expected = timed(baseline, 30)
ours, weights = timed(lambda: harmonist.fit(data).weights, 30)
assert np.allclose(list(weights.values()), expected, atol=0.01)
compared("fit hungarian.txt", ours, "L-BFGS-B", theirs)
print(f"with errors, tests and report: {timed(lambda: str(harmonist.fit(data)))[0]:.4f} s")

with tempfile.TemporaryDirectory() as folder:
    rng = np.random.default_rng(0)
    truth = rng.uniform(0, 1, 50)
    with (path := Path(folder) / "simulated.csv").open("w") as file:
        print("input,candidate,frequency", *(f"C{k}" for k in range(50)), sep=",", file=file)
        for t in range(100_000):
            profiles = rng.poisson(0.3, (10, 50))
            chances = np.exp(-profiles @ truth)
            for c, count in enumerate(rng.multinomial(5, chances / chances.sum())):
                print(f"i{t},o{c},{count},{','.join(map(str, profiles[c].tolist()))}", file=file)
    measure = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, "
        "capture_output=True); print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    command = [sys.executable, "-c", measure, sys.executable, "-m", "harmonist", "fit", path]
    seconds, peak = timed(lambda: int(subprocess.check_output(command)) * 1024, 1)
    print(
        f"a million by 50, from file to report: {seconds:.0f} s, {peak / 4e8:.2f} times the matrix"
    )
