"""Long work with a progress bar, on standard error."""

from tqdm import tqdm

from ..support.progress import Result, Work


def finish_with_bar(work: Work[Result], label: str) -> Result:
    with tqdm(total=100, desc=label, bar_format="{l_bar}{bar}| {elapsed}", mininterval=0.5) as bar:
        while True:
            try:
                bar.update(max(int(100 * next(work)) - bar.n, 0))
            except StopIteration as done:
                bar.update(100 - bar.n)
                return done.value
