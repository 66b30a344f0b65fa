"""Tables as people write them. read_table and the playground's paste must both read them so."""

import re

CLEAN = "site,mass,count\nBern,1234.5,3\nNew York,-2.25,4\nOslo,0.5,12\nBern,7.75,6\n"
COLUMNS = {
    "site": ["Bern", "New York", "Oslo", "Bern"],
    "mass": [1234.5, -2.25, 0.5, 7.75],
    "count": [3, 4, 12, 6],
}
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")
SPACED = CLEAN.replace("New York", '"New York"').replace(",", " ")
HEADER, BODY = CLEAN.split("\n", 1)
FORMS = {
    "clean": CLEAN,
    "decimal commas": EUROPEAN,
    "thousands points": EUROPEAN.replace("1234", "1.234"),
    "thousands spaces": EUROPEAN.replace("1234", "1\u202f234"),
    "thousands commas": CLEAN.replace("1234.5", '"1,234.5"'),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "spaces": SPACED,
    "aligned": SPACED.replace(" ", "   ").replace("New   ", "New ").replace("\n", " \n "),
    "spaces and a title": "Field trial of the year\n" + SPACED,
    "spaces and a comment": "# from Bern\n" + SPACED,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "end-of-file mark": CLEAN + "\x1a",
    "title": "Field trial\n\n" + CLEAN,
    "title with a comma": "Field trial, 2024\n" + EUROPEAN,
    "padded title": "Field trial,,\n,,\n" + CLEAN,
    "export details": "Exported,2024-01-31\nRows,4\n\n" + CLEAN,
    "Excel's hint": "sep=;\n" + EUROPEAN,
    "group names": "Where,Values,\n" + CLEAN,
    "units": f"{HEADER}\n,kg,(n)\n{BODY}",
    "empty rows": CLEAN.replace("\nOslo", "\n\n,,\n  \nOslo") + ",,\n\n",
    "spaces round names": " site , mass,count \n" + BODY,
    "spaces after commas": CLEAN.replace(",", ", "),
    "trailing commas": CLEAN.replace("\n", ",\n"),
    "trailing commas below the header": f"{HEADER}\n" + BODY.replace("\n", ",\n"),
    "total": CLEAN + "Total,1240.5,25\n",
    "unlabelled total": CLEAN + ",1240.5,25\n",
    "footnote": CLEAN + "Source: our lab,,\n",
    "footnote with a comma": CLEAN + "\nSource: our lab, 2024\n* estimated\n",
    "statistics": CLEAN + "Mean,310.1,6.25\nSD,616.3,4.03\nn,4,4\n",
    "least and most": CLEAN + "Min,-2.25,3\nMax,1234.5,12\n",
    "subtotals": CLEAN.replace("Oslo", "New York Total,-2.25,4\nOslo"),
    "details as wide as the table": "Device,X200,A\nOperator,JS,B\n\n" + CLEAN,
    "Qualtrics": f"{HEADER}\nWhere?,How heavy?,How many?\n"
    + ",".join(['"{""ImportId"":""QID1""}"'] * 3)
    + f"\n{BODY}",
    "cells kept as text": CLEAN.replace("Oslo", '="Oslo"'),
    "one unit throughout": re.sub(r"(\.\d+)", r"\1 kg", CLEAN),
    "francs": re.sub(r"(-?\d+\.\d+)", r"CHF \1", CLEAN),
    "a comment of two words": "# End-of-notes\n" + SPACED,
    "a comment of three words": "#End of notes\n" + SPACED,
    "a remark over two columns": CLEAN + ",weighed by Li,on Monday\n",
    "names in a comment": "# made today\n# " + SPACED,
    "comments with a percent sign": "% from Bern, 2024\n%\n" + SPACED,
    "quotes after spaces": CLEAN.replace("1234.5", ' "1,234.5"'),
    "total above average": CLEAN + "Total,1240.5,25\nAverage,310.13,6.25\n",
    "total in Finnish": CLEAN + "Yhteensä,1240.5,25\n",
    "total in Chinese": CLEAN + "合计,1240.5,25\n",
    "statistics in Turkish": CLEAN + "Ortalama,310.125,6.25\nSapma,616.3,4.03\n",
    "total first": f"{HEADER}\nTotal,1240.5,25\n{BODY}",
    "remark under the numbers": CLEAN + ",weighed twice,\n",
    "remarks in every column": CLEAN + ",,\n,,checked by Li\nsee,the,notebook\n",
    "header again": CLEAN.replace("Oslo", f"{HEADER}\nOslo"),
    "minus sign": CLEAN.replace("-", "−"),
    "brackets": CLEAN.replace("-2.25", "(2.25)"),
    "money": "site,mass,count\nBern,$1234.5,3\nNew York,-$2.25,4\nOslo,$0.5,12\nBern,$7.75,6\n",
}


def case(text, **columns):
    return text, columns


def gap(mark):
    text = f"k,x,y\na,1.5,1\nb,{mark},5\na,2.5,3\nb,4,2\n"
    return case(text, k=list("abab"), x=[1.5, None, 2.5, 4], y=[1, 5, 3, 2])


def with_labels(*labels, separator="\t"):
    """Thirty rows, with these labels in the middle column of every seventh."""
    k = [labels[i // 7] if i % 7 == 3 and i // 7 < len(labels) else "plain" for i in range(30)]
    x, y = [i + 0.5 for i in range(30)], [i * 7 % 11 for i in range(30)]
    lines = [
        separator.join(map(str, row)) + "\n"
        for row in [("x", "k", "y"), *zip(x, k, y, strict=True)]
    ]
    return case("".join(lines), x=x, k=k, y=y)


def with_last_row(label, x, y):
    text = f"k,x,y\nlow,1.5,7\naverage,4.5,1\naverage,8,3\nlow,2,6\n{label},{x},{y}\n"
    k = ["low", "average", "average", "low", label]
    return case(text, k=k, x=[1.5, 4.5, 8, 2, x], y=[7, 1, 3, 6, y])


# Each is a text and the columns in it. None is a missing value.
CASES = {name: (text, COLUMNS) for name, text in FORMS.items()} | {
    **{
        f"{mark} for missing": gap(mark)
        for mark in ": .a #N/D #DIV/0! #Н/Д *** k.A. s/d ? NaN".split()
    },
    "ditto marks": with_labels('"', '"'),
    "ditto marks between commas": with_labels('"', '"', '"', separator=","),
    "a quoted word": with_labels('"Gala" apples'),
    "inches": with_labels('5" disk', '3" disk'),
    "a quote without its partner": with_labels('"Oslo', separator=","),
    "backslashes": with_labels('M\\"uller', "C:\\runs\\a1", "\\\\server\\"),
    "a last row of the class average": with_last_row("average", 4, 4),
    "a last row called Max": with_last_row("Max", 3.5, 2),
    "lined up, then a tab and a name": case(
        '18.0   8\t"ford torino"\n9.5    4\t"vw"\n'
        '24.0   6\t"amc rebel sst"\n15.5   8\t"fiat 128"\n',
        column_1=[18, 9.5, 24, 15.5],
        column_2=[8, 4, 6, 8],
        column_3=["ford torino", "vw", "amc rebel sst", "fiat 128"],
    ),
    "years over rising numbers": (
        '"Source","Indicators",\n\n"Updated","2024-01-31",\n\n"land","2000","2001",\n'
        '"Peru","26","27",\n"Chad","8.2","8.5",\n"Fiji","0.81","0.82",\n"Oman","2.3","2.4",\n',
        {
            "land": ["Peru", "Chad", "Fiji", "Oman"],
            "2000": [26, 8.2, 0.81, 2.3],
            "2001": [27, 8.5, 0.82, 2.4],
        },
    ),
    "years alone": (
        "2021 2022 2023\n1.5 2 3\n4 2.5 6\n7 8 1\n3 1 2\n",
        {"2021": [1.5, 4, 7, 3], "2022": [2, 2.5, 8, 1], "2023": [3, 6, 1, 2]},
    ),
    "hours as names": (
        "24 h\t48 h\tkind\n1.5\t2\ta\n4\t2.5\tb\n7\t8\ta\n3\t1\tb\n",
        {"24 h": [1.5, 4, 7, 3], "48 h": [2, 2.5, 8, 1], "kind": list("abab")},
    ),
    "plus and minus": case(
        "x,y,k\n1,2,+\n3,5,-\n5,1,-\n7,9,+\n", x=[1, 3, 5, 7], y=[2, 5, 1, 9], k=list("+--+")
    ),
    "doses and placebo": case(
        "x,y,k\n1,2,10 mg\n3,5,20 mg\n5,1,10 mg\n7,9,placebo\n",
        x=[1, 3, 5, 7],
        y=[2, 5, 1, 9],
        k=["10 mg", "20 mg", "10 mg", "placebo"],
    ),
    "percentages": case(
        "x;y;k\n12%;2;a\n3,5 %;5;b\n50%;1;a\n100%;9;b\n",
        x=[0.12, 0.035, 0.5, 1],
        y=[2, 5, 1, 9],
        k=list("abab"),
    ),
}
