"""Weighing beside Praat, and the start-up of `rank` beside importing NumPy."""

import subprocess
import sys
from pathlib import Path

from common import compared, corpus, praat_seconds, timed

import harmonist

path = corpus("otsoft/stress-language.txt")
data = harmonist.read(path)
theirs = praat_seconds(data, "HarmonicGrammar", "Find positive weights: 1, 1")
ours, total = timed(lambda: harmonist.weigh(harmonist.read(data)).sum)
assert total == 65
compared("weigh stress-language.txt", ours, "Praat", theirs)
compared("the same, with our reading", timed(lambda: harmonist.weigh(path).sum)[0], "Praat", theirs)

command = [Path(sys.executable).with_name("harmonist"), "rank", corpus("otsoft/ilokano.txt")]
ours, _ = timed(lambda: subprocess.check_output(command), 15)
numpy, _ = timed(lambda: subprocess.check_output([sys.executable, "-c", "import numpy"]), 15)
print(f"rank ilokano.txt: {ours:.3f} s, which is {ours / numpy:.1f} times import numpy")
