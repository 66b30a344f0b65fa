import re
from pathlib import Path

BOOK = Path(__file__).parents[2] / "book"
GLOSSARY = (BOOK / "glossary.md").read_text(encoding="utf-8")
APPENDIX = (BOOK / "more_parts.md").read_text(encoding="utf-8")


def test_each_term_is_in_the_chapter_that_it_links_to(cells):
    entries = re.findall(r"^(.+)\n: .*?\[(?:Chapter (\d+)|More parts)\]", GLOSSARY, re.M)
    assert len(entries) == GLOSSARY.count("\n: ") > 0
    missing = []
    for term, number in entries:
        prose = (" ".join(cell.source for cell in cells(number)) if number else APPENDIX).lower()
        words = re.findall(r"\w+", term.partition("(")[0].lower().replace("²", ""))
        if not all(word in prose for word in words):
            missing.append(term)
    assert missing == []
