"""The error that asks the reader something which the table itself cannot settle."""


class Question(ValueError):
    """`read_table` or `study` needs something that only you know. The message says what to pass."""
