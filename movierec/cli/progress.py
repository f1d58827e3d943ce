"""Progress bars for long steps."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskID, TextColumn, TimeElapsedColumn


@contextmanager
def progress_bars() -> Iterator[Callable[[str, float], None]]:
    """Yield `report(step, share_done)`, which keeps one bar for each step."""
    columns = TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn()
    tasks: dict[str, TaskID] = {}
    bars = Progress(*columns, console=Console(stderr=True), refresh_per_second=4)
    with ExitStack() as shown:

        def report(step: str, share_done: float) -> None:
            if not tasks:  # work with no steps leaves nothing on the screen
                shown.enter_context(bars)
            if step not in tasks:
                tasks[step] = bars.add_task(step, total=1)
            bars.update(tasks[step], completed=share_done)

        yield report
