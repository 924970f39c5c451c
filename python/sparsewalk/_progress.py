"""Progress bars and callbacks."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tqdm.auto import tqdm

Reporter = Callable[[int, int], object]
Progress = bool | Reporter


@contextmanager
def reporter(progress: Progress, unit: str) -> Iterator[Reporter | None]:
    if callable(progress) or not progress:
        yield progress if callable(progress) else None
        return
    with tqdm(unit=unit, unit_scale=True, leave=False) as bar:

        def show(done: int, total: int) -> None:
            bar.total = total
            bar.update(done - bar.n)

        yield show
