"""Noisy learning beside Praat: 400,000 data on Praat's default schedule, on one core."""

import os
import subprocess
import sys
import tempfile

from common import compared, corpus, praat_seconds, timed

import harmonist

for file in ("finnish.txt", "stress-language.txt"):
    data = harmonist.read(corpus(f"otsoft/{file}"))
    for strategy in ("OptimalityTheory", "HarmonicGrammar"):
        # Praat's Learn does not predict, so prediction is cut to one sample.
        ours, _ = timed(lambda d=data, s=strategy: harmonist.learn(d, strategy=s, samples=1))
        learn = 'Learn: 2, "Symmetric all", 1, 100000, 0.1, 4, 0.1, "yes", 1'
        repeats = 3 if file == "finnish.txt" else 1
        theirs = min(praat_seconds(data, strategy, learn) for _ in range(repeats))
        compared(f"{strategy} on {file}", ours, "Praat", theirs)

runs = harmonist.learn(corpus("otsoft/finnish.txt"), runs=10).runs
error = sum(run["fit"]["mean_absolute_error"] for run in runs) / len(runs)
print(f"GLA on finnish.txt, mean absolute error over 10 runs: {error:.4f}")

with tempfile.TemporaryDirectory() as cache:
    command = [sys.executable, "-m", "harmonist", "learn", "example:deletion"]
    for which in ("first process, which compiles", "second process"):
        environment = os.environ | {"NUMBA_CACHE_DIR": cache}
        seconds, _ = timed(lambda e=environment: subprocess.check_output(command, env=e), 1)
        print(f"{which}: {seconds:.1f} s")
