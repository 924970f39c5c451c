"""Wall times of Python calls."""

import statistics
import time
from collections.abc import Callable


def median_ms(call: Callable[[], object], runs: int) -> float:
    """Stops early once five seconds have gone."""
    times: list[float] = []
    while len(times) < runs and sum(times) < 5:
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return 1e3 * statistics.median(times)
