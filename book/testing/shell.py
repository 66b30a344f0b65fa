"""Run a notebook's cells in this process, and collect what a kernel would have shown.

A kernel keeps its variables to itself. Here one run gives the tests both outputs and variables.
"""

import atexit
import contextlib
import io
import logging
import sys
import tempfile
import warnings
from collections.abc import Iterator
from typing import Any
from unittest import mock

import matplotlib
import matplotlib.pyplot as plt
import numpy as np
from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from nbformat import NotebookNode
from nbformat.v4 import new_output
from traitlets.config import Config

from book.refresh import WIDGET_VIEW, merge_streams


class Shell(InteractiveShell):
    outputs: list[NotebookNode]

    def run(self, source: str) -> list[NotebookNode]:
        """Run one cell and return its outputs. An exception becomes an output, as in a notebook."""
        self.outputs = []
        with (
            contextlib.redirect_stdout(Stream(self, "stdout")),
            contextlib.redirect_stderr(Stream(self, "stderr")),
        ):
            result = self.run_cell(source, store_history=True)
        if isinstance(result.error_in_exec, KeyboardInterrupt):
            raise result.error_in_exec
        return merge_streams(self.outputs)

    def show(self, kind: str, data: dict[str, Any]) -> None:
        kept = {form: shown for form, shown in data.items() if form != WIDGET_VIEW}
        self.outputs.append(NotebookNode(output_type=kind, data=kept))

    def _showtraceback(self, kind: Any, error: Any, lines: Any) -> None:
        self.outputs.append(
            new_output("error", ename=kind.__name__, evalue=str(error), traceback=lines)
        )

    def enable_gui(self, gui: Any = None) -> None:
        pass


class Stream(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self, shell: Shell, name: str) -> None:
        self.shell, self.name = shell, name

    def write(self, text: str) -> int:
        if text:
            self.shell.outputs.append(NotebookNode(output_type="stream", name=self.name, text=text))
        return len(text)


class LastLine(DisplayHook):
    def write_output_prompt(self) -> None:
        pass

    def write_format_data(self, format_dict: Any, md_dict: Any = None) -> None:
        Shell.instance().show("execute_result", format_dict)


class Displayed(DisplayPublisher):
    def publish(self, data: Any, *rest: Any, **options: Any) -> None:
        Shell.instance().show("display_data", data)

    def clear_output(self, wait: bool = False) -> None:
        Shell.instance().outputs.clear()


@contextlib.contextmanager
def fresh_shell() -> Iterator[Shell]:
    """A shell in an empty folder. What it changes in this process is put back afterwards."""
    main, backend, temporary = sys.modules["__main__"], matplotlib.get_backend(), tempfile.tempdir
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        contextlib.chdir(folder),
        warnings.catch_warnings(),
        np.printoptions(),
        # pytest sets up logging and a kernel does not, which decides where a study's notes go.
        mock.patch.object(logging.getLogger(), "handlers", []),
    ):
        tempfile.tempdir = folder
        show_warnings_as_a_kernel_does()
        shell = Shell.instance(
            config=Config({"HistoryManager": {"enabled": False}}),
            ipython_dir=folder,
            displayhook_class=LastLine,
            display_pub_class=Displayed,
        )
        try:
            shell.enable_matplotlib("inline")
            yield shell
        finally:
            Shell.clear_instance()
            atexit.unregister(shell.atexit_operations)  # slow, and there is no history to save
            plt.switch_backend(backend)
            matplotlib.interactive(False)
            sys.modules["__main__"], tempfile.tempdir = main, temporary


def show_warnings_as_a_kernel_does() -> None:
    """pytest gathers warnings for its summary, but the reader sees them under the cell."""
    warnings.resetwarnings()
    for unseen in DeprecationWarning, PendingDeprecationWarning, ImportWarning, ResourceWarning:
        warnings.simplefilter("ignore", unseen)
    warnings.filterwarnings("default", category=DeprecationWarning, module="__main__")
    warnings.showwarning = lambda message, *_, **__: print(message, file=sys.stderr)
