"""The report as HTML. The template escapes every value, so a name in a table stays text."""

import base64

from jinja2 import Environment, PackageLoader, StrictUndefined

from nnlib.tables.evaluation.findings import Findings
from nnlib.tables.report.figures import draw_all

TEMPLATES = Environment(
    loader=PackageLoader("nnlib.tables.report", "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.filters["base64"] = lambda data: base64.b64encode(data).decode()
TEMPLATES.filters["score"] = lambda value: f"{value:z.2f}"  # z writes -0.00 as 0.00


def as_fragment(result: Findings) -> str:
    """Return the report for a notebook, where it takes the colours of the page around it."""
    return TEMPLATES.get_template("report.html").render(
        result=result, pictures=draw_all(result), level=3
    )


def as_page(result: Findings) -> str:
    """Return the report as a page that needs no other file."""
    return TEMPLATES.get_template("page.html").render(
        result=result, pictures=draw_all(result), level=1
    )
