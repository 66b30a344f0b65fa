"""Settings for every test: how notebooks are tested, and that CI skips nothing."""

import gc
import os
import re

import pytest


def pytest_addoption(parser):
    parser.addoption("--site", help="test this built book, such as _build/html, and build none")
    parser.addoption("--pages", default="", help="build only these pages, such as 03,glossary")


def pytest_configure(config):
    gc.set_threshold(50_000)  # look for garbage seldom, as imports make many objects that last
    # Set here, because nbval would look for a relative path in the current folder.
    config.option.nbval_sanitize_with = str(config.rootpath / "tests" / "nbval.cfg")


def pytest_collect_file(file_path, parent):
    # With either of these options, nbval collects the notebooks and runs each in a kernel.
    in_kernels = parent.config.getoption("nbval", 0) or parent.config.getoption("nbval_lax", 0)
    if file_path.suffix == ".ipynb" and not in_kernels:
        from book.testing.notebook_tests import Notebook  # slow, so only when needed

        return Notebook.from_parent(parent, path=file_path)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """With several workers, all tests of a chapter go to one of them, which runs it once.

    A test of one built page goes to any worker. These come last, so the workers end together.
    """
    for item in items:
        if "site" in getattr(item, "fixturenames", ()) and "name" in item.fixturenames:
            continue
        chapter = re.search(r"(?:(?<![a-z])ch|notebooks/)(\d\d)", item.nodeid)
        chapter = chapter or re.search(r"project_([a-z])(?![a-z])", item.nodeid.lower())
        item.add_marker(pytest.mark.xdist_group(chapter[1] if chapter else item.path.stem))


def pytest_collection_finish():
    gc.freeze()  # or Python searches all the imported libraries for garbage, again and again


def fail_if_skipped_in_ci(report):
    """A reader may lack a browser or PyTorch. CI installs them, so a skip there is a fault."""
    if os.environ.get("CI") and report.skipped and not hasattr(report, "wasxfail"):
        report.outcome = "failed"
        report.longrepr = f"CI is set, so nothing may be skipped. {report.longrepr[-1]}"
    return report


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport():
    return fail_if_skipped_in_ci((yield))


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_make_collect_report():
    return fail_if_skipped_in_ci((yield))
