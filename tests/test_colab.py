"""Installing nnlib on Colab replaces none of its packages. `.ci/run` also tests on them."""

import tomllib
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]


def test_colabs_versions_meet_our_bounds():
    lines = (ROOT / "tests/colab.txt").read_text().splitlines()
    pins = (line.split("==") for line in lines if not line.startswith("#"))
    colab = {canonicalize_name(name): version for name, version in pins}
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    needs = {
        canonicalize_name(need.name): need for need in map(Requirement, project["dependencies"])
    }
    assert {"ipython", "numpy", "traitlets"} <= set(needs) & set(colab)
    assert [
        n for name, n in needs.items() if name in colab and colab[name] not in n.specifier
    ] == []
