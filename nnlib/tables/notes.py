"""Notes for the reader go through `logging`, and are printed unless a program has set that up."""

import logging

log = logging.getLogger("nnlib.tables")


class _Printer(logging.Handler):
    """Left to itself, `logging` writes to stderr, which a notebook shows in a red box."""

    def emit(self, record: logging.LogRecord) -> None:
        if len(log.handlers) == 1 and not (log.parent and log.parent.hasHandlers()):
            print(self.format(record))


log.addHandler(_Printer())
