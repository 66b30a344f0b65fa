"""What turns the pages into a site: the Sphinx extension, the theme, and tools to try them."""
