"""What a study found, as words, figures and a web page. Nothing here decides anything."""
