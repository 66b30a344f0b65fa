"""Columns as people copy them are read right, or refused with the cause."""

import pytest
from playwright.sync_api import expect

from nnlib import labs
from tests.tables.cases import CASES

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


@pytest.mark.parametrize("case", CASES)
def test_the_cases_shared_with_read_table(run_js, case):
    text, columns = CASES[case]
    read = run_js(
        "playground/paste",
        """(m, text) => {
          const sheet = m.readColumns(text, { rows: 2000, classes: 3 });
          return sheet.columns.map((column) => {
            const rows = [...column.cells.keys()].filter((row) => !m.isGap(column, row));
            const values = column.numeric
              ? m.numbersOf(column, rows, sheet)
              : rows.map((row) => column.cells[row]);
            const cells = column.cells.map((_, row) => values[rows.indexOf(row)] ?? null);
            return [column.name.replace("column ", "column_"), cells];
          });
        }""",
        text,
    )
    assert dict(read) == columns


def test_a_dash_can_be_a_class(paste):
    table = paste(CASES["plus and minus"][0])["table"]
    assert (table["classes"], table["y"]) == (["+", "-"], [0, 1, 1, 0])


def test_a_total_that_does_not_add_up_is_pointed_out(paste):
    assert "Check line 6" in paste(sheet() + "80\t9000\tTotal\n")["report"]


def test_she_sees_what_was_read_and_corrects_it(open_lab):
    page = open_lab(labs.Playground(dataset="own"))
    box, report = page.locator(".pg-paste textarea"), page.locator(".pg-report")
    rows = page.locator(".pg-preview tbody tr")
    box.fill("5\t10\t50\n1,250\t12%\t1\n2,5\t8%\t5\n3\t9%\t2\n4\t1%\t7\n9\t2%\t3\n")
    page.get_by_label("header").select_option("1")
    expect(report).to_contain_text("Read 5 rows")
    expect(rows.first.locator("td")).to_have_text(["1.25", "0.12", "1", ""])
    page.get_by_label("use line 6").uncheck()
    expect(report).to_contain_text("Read 4 rows")
    expect(page.get_by_label("use line 6")).to_be_focused()
    page.get_by_label("decimal mark").select_option(",")

    # None of those three answers applies to the next table, and it trains with no further press.
    box.fill("".join(f"3.0{i}5\t{i * i}\t{'ab'[i % 2]}\n" for i in range(2, 10)))
    expect(report).to_contain_text("Read 8 rows")
    expect(rows.first.locator("td")).to_have_text(["3.025", "4", "a", ""])
    page.get_by_role("button", name="Play").click()
    expect(page.locator(".pg-epoch b")).not_to_have_text("0")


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
