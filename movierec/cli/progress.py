"""Progress bars for long steps."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskID, TextColumn, TimeElapsedColumn


@contextmanager
def progress_bars() -> Iterator[Callable[[str, float], None]]:
    """Yield `report(step, share_done)`, which keeps one bar for each step."""
    columns = TextColumn("{task.description:<28}", markup=False), BarColumn(), TimeElapsedColumn()
    tasks: dict[str, tuple[Progress, TaskID]] = {}
    console = Console(stderr=True)
    live: list[Progress] = []
    with ExitStack() as shown:

        def report(step: str, share_done: float) -> None:
            if step not in tasks:
                if not live:
                    bars = Progress(*columns, console=console, refresh_per_second=4)
                    live.append(shown.enter_context(bars))
                tasks[step] = live[0], live[0].add_task(step, total=1)
            bars, task = tasks[step]
            bars.update(task, completed=share_done)
            # Finished bars stay where they are, so that later notes come below them.
            if live and live[0].finished:
                live.clear()
                shown.close()

        yield report
