"""This module prints the notices and the progress bar of a command that reads baskets."""

import sys
import threading
import time
from dataclasses import dataclass, field
from typing import Any, Self

from pg_assoc.cli.mining.flags import flag
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.python.limits import Limits, PythonBudget
from pg_assoc.python.result import shown

_SECONDS_BEFORE_A_BAR = 0.5


class Progress:
    """`Progress` shows a progress bar on a terminal, once the work has taken half a second.

    The bar shows the current step of `budget`. If there is no budget, it shows the text in `stage`.
    """

    def __init__(self) -> None:
        self.budget: Budget | None = None
        self.stage = "starting"
        self._began = time.monotonic()
        self._live: list[Any] = []
        self._timer = threading.Timer(_SECONDS_BEFORE_A_BAR, self._start)

    def __enter__(self) -> Self:
        if sys.stderr.isatty():
            self._timer.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._timer.cancel()
        if self._timer.is_alive():
            self._timer.join()
        for live in self._live:
            live.stop()

    def show(self, stage: str) -> None:
        """Show the text `stage` beside the progress bar, until a new budget reports its steps."""
        self.budget, self.stage = None, stage

    def _start(self) -> None:
        from rich.console import Console
        from rich.live import Live

        self._live.append(
            Live(console=Console(stderr=True), transient=True, get_renderable=self._line)
        )
        self._live[0].start()

    def _line(self) -> Any:
        from rich.progress_bar import ProgressBar
        from rich.table import Table

        stage, done, total = self.stage, 0, None
        if budget := self.budget:
            stage = budget.stage
            if stage == "reading" and (done := budget.rows_read):
                stage += f" {done:,} rows"
                total = budget.rows_expected if budget.rows_expected >= done else None
        line = Table.grid(padding=(0, 1))
        line.add_row(
            ProgressBar(total, done, width=30), f"{time.monotonic() - self._began:.0f} s", stage
        )
        return line


@dataclass(frozen=True)
class CommandLimits(Limits):
    """A command's resource limits, which make the progress bar follow each budget they create."""

    progress: Progress = field(default_factory=Progress, kw_only=True)
    reads_a_file: bool = field(default=True, kw_only=True)

    def budget(self) -> Budget:
        self.progress.budget = _CommandBudget(self)
        return self.progress.budget


class _CommandBudget(PythonBudget):
    """This budget prints its notices to standard error, and names options by their flags."""

    def __init__(self, limits: CommandLimits) -> None:
        super().__init__(limits)
        self._reads_a_file = limits.reads_a_file

    def option(self, name: str) -> str:
        return flag(name)

    def tell(self, message: str) -> None:
        print(shown(message), file=sys.stderr)

    def how_to_split(self, separator: str) -> str:
        if self._reads_a_file:
            return f"give --split {separator!r}, or for --layout baskets, --separator {separator!r}"
        return f"split it in a --query, with string_to_array(item, {separator!r})"
