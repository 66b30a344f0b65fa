"""From a file to a DataFrame. `read` joins the steps: cells, layout and summaries, columns."""
