"""The Python that runs in the reader's browser. It may import NumPy and nothing else from PyPI."""
