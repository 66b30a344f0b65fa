"""Columns as people copy them are read right, or refused with the cause."""

import pytest

ROWS = [(39.1, 3750, "wild"), (-4.25, 1200, "farmed"), (0.5, 980, "wild"), (12.0, 4100, "farmed")]
X, Y = [list(row[:2]) for row in ROWS], [1, 0, 1, 0]
NAMES = ["length", "mass", "kind"]


def sheet(separator="\t", header=NAMES, cell=str, end="\n"):
    lines = [header] * bool(header) + [[cell(a), cell(b), label] for a, b, label in ROWS]
    return "".join(separator.join(line) + end for line in lines)


def decimal_comma(number):
    return f"{number:,}".translate(str.maketrans(",.", ".,"))


@pytest.fixture
def paste(run_js):
    return lambda text, mark="": run_js(
        "playground/paste",
        """(m, [text, mark]) => {
          const most = { rows: 2000, classes: 3 };
          try {
            const sheet = m.readColumns(text, most);
            return m.makeTable(sheet, m.guessRoles(sheet, most), most, mark);
          } catch (error) {
            if (error instanceof m.PasteError) return { message: error.message };
            throw error;
          }
        }""",
        [text, mark],
    )


FORMS = {
    "tabs": sheet(),
    "commas": sheet(","),
    "commas and spaces": sheet(", "),
    "aligned with spaces": sheet("   ", end=" \n  "),
    "semicolons and decimal commas": sheet(";", cell=decimal_comma),
    "tabs and decimal commas": sheet(cell=decimal_comma),
    "spaces and decimal commas": sheet(" ", cell=decimal_comma),
    "quoted thousands": sheet(",", cell=lambda number: f'"{number:,}"'),
    "spaced thousands": sheet(cell=lambda number: f"{number:,}".replace(",", "\u202f")),
    "true minus": sheet().replace("-", "−"),
    "exponents": sheet(cell=lambda number: f"{number:E}"),
    "one unit throughout": sheet(",", cell=lambda number: f"{number} kg"),
    "Windows": "\ufeff" + sheet(end="\r\n"),
    "title and empty rows": "Trial 2, spring\t\t\n\t\t\n" + sheet(end="\n\n"),
    "a row of units": sheet().replace("kind\n", "kind\nmm\tg\t\n"),
    "totals": sheet() + "47.35\t10030\tTotal\n",
    "Excel's separator line": "sep=;\n" + sheet(";"),
    "capitals": sheet().replace("980\twild", "980\tWild "),
    "label first": "kind,length,mass\n" + "".join(f"{c},{a},{b}\n" for a, b, c in ROWS),
    "R": " length mass kind\n" + "".join(f"{i} {a} {b} {c}\n" for i, (a, b, c) in enumerate(ROWS)),
    "a column of notes": sheet(header=[*NAMES, "notes"], end="\t\n").replace("d\t", "d\tsick", 1),
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_same_table(paste, form):
    table = {"columns": NAMES, "classes": ["farmed", "wild"], "X": X, "y": Y, "kind": "measured"}
    read = paste(FORMS[form])
    assert read.get("table") == table, read


def test_without_a_header_the_first_row_is_data(paste):
    assert paste(sheet(" ", header=None))["table"]["X"] == X


def test_a_target_of_numbers_is_a_class_only_if_it_has_few_values(paste):
    few = paste("1.5 2 10\n3 4 -1\n5 6 2\n7 8 10")["table"]
    assert (few["classes"], few["y"]) == (["-1", "2", "10"], [2, 0, 1, 2])
    many = paste("1.5 2 10\n3 4 -1\n5 6 2\n7 8 3e5")["table"]
    assert (many["classes"], many["y"]) == ([], [10, -1, 2, 300_000])


def test_rows_with_gaps_are_left_out_and_reported(paste):
    read = paste(sheet() + "NA\t5\twild\n3\t\twild\n")
    assert read["table"]["X"] == X
    assert "missing value: 2 (line 6, 7)" in read["report"]


def test_an_unclear_mark_is_asked_about(paste):
    text = "1,250\t1\ta\n2,500\t2\tb\n3,125\t3\ta\n4,750\t4\tb"
    assert "“1,250” could be a decimal or a number of thousands" in paste(text)["message"]
    assert paste(text, ",")["table"]["X"][0] == [1.25, 1]
    assert paste(text, ".")["table"]["X"][0] == [1250, 1]


REFUSED = {
    "nothing here": " \n",
    "2 columns": "1\t2\n3\t4",
    "Two columns of numbers": "a,b,c\nd,e,f",
    "line 4, “<0.5” in “length”": sheet().replace("0.5", "<0.5"),
    "line 1, “<39”": sheet(header=None).replace("39.1", "<39"),
    "“980 kg” in “mass”": sheet().replace("980", "980 kg"),
    "“1e999” in “mass” is too large": sheet().replace("980", "1e999"),
    "Line 4 has 4 entries": sheet(",").replace("0.5", "0,5"),
    "4 classes": "1 2 a\n3 4 b\n5 6 c\n7 8 d",
    "nothing to learn": sheet().replace("farmed", "wild"),
    "2,001 rows": "1 2 a\n" * 2001,
    "over a million characters": "1" * 1_000_001,
}


@pytest.mark.parametrize("cause", REFUSED)
def test_what_cannot_be_read_is_refused_by_name(paste, cause):
    assert cause in paste(REFUSED[cause])["message"]
