"""Times the same single-threaded jobs on one worker and on two."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

from speed import CAMERAI, measure, own_scenes

JOBS = 'version = 1\n[[job]]\nscene = "*.blend"\ntarget = "Target"\ncount = 10\n'

if __name__ == "__main__":
    os.environ["OMP_NUM_THREADS"] = "1"
    with TemporaryDirectory() as scratch:
        own_scenes(Path(scratch), 60)
        seconds = []
        for workers in (1, 2):
            (path := Path(scratch, f"jobs_{workers}.toml")).write_text(JOBS)
            seconds.append(measure([CAMERAI, "batch", path, f"--workers={workers}"])[0])
        print(f"20 jobs: {seconds[0]:.1f} s on one worker, {seconds[1]:.1f} s on two: {seconds[0] / seconds[1]:.2f}×")
