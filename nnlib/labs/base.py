"""What all labs share: one object that shows both in JupyterLab and on the published page."""

import copy
import html
import json
from numbers import Real
from typing import Any, ClassVar

import anywidget
import numpy as np
import traitlets

from nnlib.labs import page


class Lab(anywidget.AnyWidget):
    """A figure that moves. Dragging changes its attributes; setting them moves the sliders.

    A subclass names its JavaScript file in ``module``, gives a ``title`` and a
    one-line ``hint``, declares its values with ``nnlib.labs.controls``, and returns
    its data and words from ``content``.
    """

    module: ClassVar[str]
    title: str
    hint: str

    spec = traitlets.Dict().tag(sync=True)

    def __init__(self, **values: Any) -> None:
        names = self._names()
        if unknown := sorted(set(values) - set(names)):
            raise TypeError(self._lacks(unknown[0]))
        self._esm = page.widget_module(self.module)
        self._css = page.stylesheet("notebook", self.module)
        # Copies, so that two labs never share a list.
        defaults = {name: copy.deepcopy(self.trait_defaults(name)) for name in names}
        super().__init__(**{**defaults, **_plain(values)})

    def open(self) -> None:
        # The browser may draw as soon as it hears of a widget, so the first message holds it all.
        controls = self.traits(control=bool)
        self.spec = _plain(
            {
                "name": self.module,
                "title": self.title,
                "hint": self.hint,
                "controls": {name: trait.metadata["control"] for name, trait in controls.items()},
                "start": {name: getattr(self, name) for name in self._names()},
                "content": self.content(),
            }
        )
        super().open()

    def content(self) -> dict[str, Any]:
        """The data and words that the figure needs. Arrays are sent as lists."""
        return {}

    def reset(self) -> None:
        """Put every value back to where it started."""
        for name, start in self.spec["start"].items():
            setattr(self, name, copy.deepcopy(start))

    def fallback(self) -> str:
        """What a reader sees in a notebook that she has not run."""
        return f"Run this cell to see the lab “{self.title}”."

    def _names(self) -> list[str]:
        return [*self.trait_names(control=bool), *self.trait_names(shared=True)]

    def _lacks(self, name: str) -> str:
        return f"This lab has no {name!r}. It has: {', '.join(self._names())}."

    def __setattr__(self, name: str, value: Any) -> None:
        trait = getattr(type(self), name, None)
        if isinstance(trait, traitlets.TraitType):
            value = _checked(trait, value)
        elif not (name.startswith("_") or hasattr(self, name)) and self.comm is not None:
            raise AttributeError(self._lacks(name))
        super().__setattr__(name, value)

    def __repr__(self) -> str:
        return self.fallback()

    def _repr_mimebundle_(self, **kwargs: Any) -> Any:
        data, metadata = super()._repr_mimebundle_(**kwargs) or ({}, {})
        state = {"spec": self.spec, **{name: getattr(self, name) for name in self.spec["start"]}}
        text = json.dumps(state, ensure_ascii=False, separators=(",", ":"), allow_nan=False)
        data["text/plain"] = self.fallback()
        lines = "<br>".join(html.escape(line) for line in self.fallback().splitlines())
        data["text/html"] = (
            f'<div class="nn-mount" data-module="{self.module}" data-state="{html.escape(text)}">'
            f"<p>{lines}</p></div>"
        )
        return data, metadata


def _checked(trait: traitlets.TraitType, value: Any) -> Any:
    """Refuse a number that its slider cannot show, and turn arrays into lists."""
    control = trait.metadata.get("control", {})
    if "low" in control:
        low, high = control["low"], control["high"]
        if not (isinstance(value, Real) and low <= float(value) <= high):
            raise ValueError(f"{trait.name} must be a number from {low} to {high}, not {value!r}.")
    return _plain(value) if trait.metadata.get("shared") else value


def _plain(value: Any) -> Any:
    """A copy of ``value`` with lists and Python numbers in place of NumPy's."""
    return json.loads(json.dumps(value, default=lambda array: np.asarray(array).tolist()))
