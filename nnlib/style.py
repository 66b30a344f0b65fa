"""One colour for each thing, in every figure of the book.

The labs use the same colours through ``labs/kit/kit.css``. They stay apart for
colour-blind readers, and classes differ in marker as well as in colour.
"""

DATA = "#6b7480"  # grey: what was measured
PREDICTION = "#0b68b3"  # blue: what the model says
BASELINE = "#946a00"  # ochre, dashed: a score or a model to beat
ERROR = "#c8440c"  # vermilion: errors and the loss
GRADIENT = "#8a3fb0"  # purple: slopes, and all that flows backward

TRAINING = ERROR  # the loss on the rows that a model learns from
VALIDATION = "#1f2730"  # the loss on rows that were held back

UNITS = ["#00836a", "#c0408a", "#7a6a1c", "#22738f"]  # hidden units A, B, C, D
CLASSES = ["#d97b00", "#2b7fd0", "#009e73"]  # classes 0, 1, 2
MARKERS = ["o", "^", "s"]
