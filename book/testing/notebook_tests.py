"""Make tests of a notebook: nbval compares each cell's outputs, and each cell can be run twice."""

import re
from collections.abc import Iterator
from typing import Any

import pytest
from nbval.plugin import IPyNbCell, IPyNbFile

from book.testing.runs import Outputs, Run, run


class Notebook(IPyNbFile):
    """nbval's view of a notebook. The outputs come from the shared run, so it needs no kernel."""

    def setup(self) -> None:
        self.setup_sanitize_files()

    def collect(self) -> Iterator[Any]:
        self.cells = [
            Cell.from_parent(
                self, name=cell.name, cell_num=cell.cell_num, cell=cell.cell, options=cell.options
            )
            for cell in super().collect()
        ]
        yield from self.cells
        yield Twice.from_parent(self, name="every cell can be run twice")

    def trouble_when_run_twice(self) -> list[str]:
        done = run(self.path, twice=True)
        changed = [
            self.cells[number].describe("shows something else the second time", second, first)
            for number, second in done.repeated.items()
            if self.cells[number].differs(second, first := done.outputs[number])
        ]
        if changed or not any(cell.is_stale(done) for cell in self.cells):
            return changed
        plain = run(self.path, twice=False)
        return [
            cell.describe(f"changes once the cells {[*done.repeated]} are run twice", late, first)
            for cell, late, first in zip(self.cells, done.outputs, plain.outputs, strict=True)
            if cell.differs(late, first)
        ][:1]

    def shared_run(self) -> Run:
        """The run with repeated cells serves every test, unless repeating them did harm."""
        if not hasattr(self, "trouble"):
            self.trouble = self.trouble_when_run_twice()
        return run(self.path, twice=not self.trouble)


class Cell(IPyNbCell):
    def sanitize(self, text: Any) -> Any:
        """Training in float32 rounds differently on each processor, so its numbers vary."""
        text = super().sanitize(text)
        if isinstance(text, str) and "numbers-vary" in self.cell.metadata.get("tags", []):
            return re.sub(r" *-?\d[\d.]*", " N", text)
        return text

    def differs(self, outputs: Outputs, expected: Outputs) -> bool:
        return self.options["check"] and not self.compare_outputs(outputs, expected)

    def is_stale(self, done: Run) -> bool:
        return self.differs(done.outputs[self.cell_num], self.cell.outputs)

    def describe(self, fault: str, outputs: Outputs, expected: Outputs) -> str:
        self.compare_outputs(outputs, expected)
        lines = [f"{self.name} {fault}:", self.cell.source, *self.comparison_traceback]
        return "\n".join(lines)

    def runtest(self) -> None:
        done = self.parent.shared_run()
        for output in done.outputs[self.cell_num]:
            if output.output_type == "error" and not self.options["check_exception"]:
                self.raise_cell_error("The cell raised an error", "\n".join(output.traceback))
        if self.is_stale(done):
            self.raise_cell_error("Cell outputs differ", "\n".join(self.comparison_traceback))


class Twice(pytest.Item):
    parent: Notebook

    def runtest(self) -> None:
        self.parent.shared_run()
        if self.parent.trouble:
            pytest.fail("\n\n".join(self.parent.trouble), pytrace=False)

    def reportinfo(self) -> tuple[Any, int, str]:
        return self.path, 0, self.nodeid
