"""Before any model sees the table: which rows and columns to use, and what to ask first."""
