"""What JupyterLab saves of a lab in her folder: enough to draw it again, and no more.

The settings in `jupyter/` have it save every widget's state, and call `before_save`.
"""

import contextlib
import json
import re
from pathlib import Path
from typing import Any

VIEW = "application/vnd.jupyter.widget-view+json"
STATE = "application/vnd.jupyter.widget-state+json"


def before_save(model: dict[str, Any], path: str, contents_manager: Any, **_: Any) -> None:
    if model.get("type") != "notebook" or not (notebook := model.get("content")):
        return
    # JupyterLab leaves out the widgets of a kernel that has stopped. The last save has them.
    with contextlib.suppress(OSError, ValueError, KeyError, TypeError):
        earlier = json.loads(Path(contents_manager.root_dir, path.strip("/")).read_bytes())
        state = notebook["metadata"]["widgets"][STATE]
        state["state"] = earlier["metadata"]["widgets"][STATE]["state"] | state["state"]
    keep_shown_widgets(notebook)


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
