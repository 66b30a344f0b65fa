"""What JupyterLab saves of a lab in her folder: enough to draw it again, and no more.

The settings in `jupyter/` have it save every widget's state, and call `before_save`.
"""

import json
import re
from typing import Any

VIEW = "application/vnd.jupyter.widget-view+json"
STATE = "application/vnd.jupyter.widget-state+json"


def before_save(model: dict[str, Any], **_: Any) -> None:
    if model.get("type") == "notebook" and model.get("content"):
        keep_shown_widgets(model["content"])


def keep_shown_widgets(notebook: dict[str, Any]) -> None:
    """Drop the widgets of earlier runs, which would pile up, and the views that have no widget.

    Such a view would read "model not found". Without it she sees "Run this cell".
    """
    widgets = notebook["metadata"].get("widgets", {}).get(STATE, {}).get("state", {})
    shown = []
    for cell in notebook["cells"]:
        for output in cell.get("outputs", []):
            if view := output.get("data", {}).get(VIEW):
                if view["model_id"] in widgets:
                    shown.append(view["model_id"])
                else:
                    del output["data"][VIEW]
    for name in shown:  # grows as it goes, since a widget may hold others
        held = re.findall(
            r'(?:IPY_MODEL_|anywidget:|"model_id": ")(\w+)', json.dumps(widgets[name])
        )
        shown += [other for other in held if other in widgets and other not in shown]
    for name in set(widgets) - set(shown):
        del widgets[name]
