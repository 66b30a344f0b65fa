"""The reader's own copies of the notebooks: those in `my_work/`, and those that she downloads."""
