"""See how time and memory grow with the rows: python -m benchmarks.scale"""

import time
import tracemalloc
from collections.abc import Callable
from functools import partial

from threadpoolctl import threadpool_limits

from benchmarks.machine import describe, print_heading, print_row
from nnlib import Neural, datasets

SIZES = (100_000, 1_000_000)


def jobs(rows: int) -> dict[str, Callable[[], object]]:
    """Return the calls to measure on a table of this many rows."""
    X, y = datasets.noisy_linear(rows)
    fixed = Neural(epochs=2, batch_size=256, verbose=0, random_state=0)
    fitted = Neural(epochs=1, verbose=0, random_state=0).fit(X[:1000], y[:1000])
    return {
        "`fit`, 2 epochs, batch 256": partial(fixed.fit, X, y),
        "`fit`, defaults": partial(Neural(verbose=0, random_state=0).fit, X, y),
        "`predict`": partial(fitted.predict, X),
    }


def seconds(job: Callable[[], object]) -> float:
    """Return the processor time of one call."""
    start = time.process_time()
    job()
    return time.process_time() - start


def megabytes(job: Callable[[], object]) -> float:
    """Return the most memory that one call holds at once, beyond the caller's own arrays."""
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def main() -> None:
    """Print the table."""
    print(describe("numpy", "scikit-learn"))
    few, many = (f"{rows:,} rows" for rows in SIZES)
    print_heading("Call", f"Seconds, {few}", many, "Ratio", f"MB, {few}", many, "Ratio")
    with threadpool_limits(1):
        small, large = map(jobs, SIZES)
        for name in small:
            pair = small[name], large[name]
            times = [seconds(job) for job in pair]
            sizes = [megabytes(job) for job in pair]
            time_cells = [f"{times[0]:.2f}", f"{times[1]:.2f}", f"{times[1] / times[0]:.1f}"]
            size_cells = [f"{sizes[0]:.0f}", f"{sizes[1]:.0f}", f"{sizes[1] / sizes[0]:.1f}"]
            print_row([name, *time_cells, *size_cells])


if __name__ == "__main__":
    main()
