"""Python on the page: editors, live cells, and the reader's saved work."""
