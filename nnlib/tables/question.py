"""The error that asks the reader something which the table itself cannot settle."""

from textwrap import fill


class Question(ValueError):
    """`read_table` or `study` needs something that only you know. The message says what to pass."""

    def _render_traceback_(self) -> list[str]:
        """Give a notebook the question alone. Nothing is broken, so a traceback would mislead."""
        lines = [fill(line, 90, break_long_words=False) for line in str(self).splitlines()]
        return ["A question about your table:", "", *lines]
