import subprocess
import sys

PROGRAM = """
import pkgutil, sys
sys.modules.update(dict.fromkeys(
    ["anywidget", "ipywidgets", "traitlets", "IPython", "pandas", "matplotlib", "scipy", "sklearn"]
))
import nnlib.exercises as exercises
for module in pkgutil.iter_modules(exercises.__path__):
    if module.name[2:].isdigit() or module.name.startswith("project_"):
        __import__(f"nnlib.exercises.{module.name}")
print(exercises.check("4.5", exercises.find("4.5").solution).status)
"""


def test_checks_need_numpy_alone_so_that_they_run_on_the_web_page():
    done = subprocess.run([sys.executable, "-c", PROGRAM], capture_output=True, text=True)
    assert done.stdout.strip() == "right", done.stderr
