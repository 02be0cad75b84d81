"""The `camerai` program as a job runs it: it does not outlive the batch, even one that was killed."""

import os
import sys
from threading import Thread

from . import INTERRUPTED, run


def _end_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(INTERRUPTED)


if __name__ == "__main__":
    Thread(target=_end_with_parent, daemon=True).start()
    run()
