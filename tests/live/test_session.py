"""A cell on the page gives what it would give in a chapter that is run from the top."""

import json

import pytest

from book.live.worker import session

NUMPY = "import numpy as np"


def run(*cells, check=None):
    """Run the last cell. One given as a pair is the book's code and then the reader's."""
    listed = [
        {"id": str(i), "away": []} | dict(zip(["source", "edit"], pair, strict=False))
        for i, pair in enumerate((cell,) if isinstance(cell, str) else cell for cell in cells)
    ]
    heard = {"print": [], "cell": []}
    request = json.dumps({"cells": listed, "check": check})
    result = json.loads(session.run(request, lambda kind, text: heard[kind].append(text)))
    return result | {"printed": "".join(heard["print"]), "ran": heard["cell"]}


NODE = """class Node:
    def __init__(self, *parents):
        self.parents, self.grad = parents, 0
    def backward(self):
        for parent in self.parents:
            parent.grad += 1
        return self"""
CHAPTERS = {
    "rebound": ["x = 1", "y = x", "x = 2", "print(x, y)"],
    "read late": ["def f():\n    return k", "k = 1", "k = 2", "print(f())"],
    "a generator": ["r = np.random.default_rng(0)", "a = r.normal()", "print(r.normal())"],
    "an entry": ["a = np.zeros(2)", "a[0] = 1", "print(a)"],
    "a view": ["a = np.zeros(4)", "b = a.reshape(2, 2)", "b += 1", "print(a)"],
    "in a loop": ["a, b = np.ones(1), np.ones(1)", "for p in [a, b]:\n    p *= 3", "print(a)"],
    "by a call": ["a = np.ones(2)", "def f(v):\n    v *= 2", "f(a)", "print(a)"],
    "sorted": ["a = np.array([2, 1])", "a.sort()", "print(a)"],
    "a list": ["n = [np.ones(1)]", "def f(v):\n    v[0] += 1", "z = f(n)", "print(n)"],
    "a global": ["n = 0", "def f():\n    global n\n    n += 1", "z = f()", "print(n)"],
    "a graph": [NODE, "a = Node()", "b = Node(a)", "c = Node(b)", "b.backward()", "print(a.grad)"],
    "a part": [NODE, "a = Node()\na.w = np.ones(1)", "w = a.w", "w += 1", "print(a.w)"],
    "a new method": [NODE, "Node.name = lambda self: 'node'", "print(Node().name())"],
    "a table": ["T = {'a': lambda: 1}", "T.update(b=lambda: 2)", "print(list(T))"],
    "a condition": ["x = 1", "if x > 5:\n    y = x = 2", "print(x)"],
    "a setting": ["np.set_printoptions(precision=2)", "print(np.ones(1) / 3)"],
    "a star": ["from math import *", "print(pi)"],
    "a trained copy": ["n = [1]", "m = {'n': n}", "m['n'].append(2)", "n.append(3)", "print(m)"],
}


@pytest.mark.parametrize("remembering", [False, True], ids=["afresh", "remembered"])
@pytest.mark.parametrize("cells", CHAPTERS.values(), ids=CHAPTERS)
def test_a_cell_prints_what_the_whole_chapter_would(cells, remembering, monkeypatch):
    monkeypatch.setattr(session, "remembered", {})
    monkeypatch.setattr(session, "SLOW", -1 if remembering else 1e9)
    whole = run("\n".join([NUMPY, *cells]))["printed"]
    assert whole
    assert [run(NUMPY, *cells)["printed"] for _ in range(2)] == [whole, whole]


def test_what_is_not_needed_is_not_run():
    cells = [NUMPY, "X = np.ones(3)", "def fit(X):\n    return [X]", "net = fit(X)", "print(X)"]
    assert run(*cells)["ran"] == ["0", "1", "4"]


@pytest.mark.parametrize("call", ["np.append(v, 1)", "np.sort(v)", "np.resize(v, 2)"])
def test_a_function_named_like_a_method_does_not_change_numpy(call):
    cells = [NUMPY, f"def f(v):\n    return {call}", "slow = f(np.ones(3))", "print(np.ones(1))"]
    assert run(*cells)["ran"] == ["0", "3"]


def test_a_slow_statement_is_remembered_until_something_before_it_changes(monkeypatch):
    monkeypatch.setattr(session, "remembered", {})
    monkeypatch.setattr(session, "SLOW", -1)
    slow = ["def fit(k):\n    return np.random.default_rng().normal()", "net = fit(k)", "net"]
    first, again, changed = (run(NUMPY, k, *slow)["printed"] for k in ["k = 1", "k = 1", "k = 2"])
    assert first == again != changed


def test_a_half_typed_cell_matters_only_to_those_that_need_it():
    cells = [("a = 1", "a = ("), "b = 2"]
    assert run(*cells, "b")["printed"] == "2\n"
    result = run(*cells, "a")
    assert result["edits"] == ["0"]
    assert result["message"].startswith("Line 1 of an earlier cell:  a = (\nSyntaxError")


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("x = 1\nx / 0", "Line 2:  x / 0\nZeroDivisionError"),
        ("raise SystemExit", "SystemExit"),
        ("input()", "cannot ask you for input"),
        ("import no_such_package", "download the notebook"),
        ("def f():\n    f()\nf()", "RecursionError"),
        ("return 1", "Line 1"),
    ],
)
def test_errors_are_short_and_name_her_line(code, said):
    result = run(code)
    assert result["status"] == "error"
    assert said in result["message"]
    assert len(result["message"].splitlines()) < 6


@pytest.mark.parametrize("code", ["print('x' * 10**6)", "for i in range(10**4): print()"])
def test_a_flood_is_cut_short(code):
    printed = run(code)["printed"]
    assert len(printed) < 21_000 and printed.count("\n") < 410
    assert printed.count("too long") == 1


def test_a_warning_is_shown_each_time():
    for _ in range(2):
        assert run(NUMPY, "np.exp(1000.0);")["printed"].startswith("RuntimeWarning: overflow")
