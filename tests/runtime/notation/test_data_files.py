"""Tables as people lay them out and as spreadsheets save them."""

import csv
import io
import random

import openpyxl
import pytest

import autoopt
from autoopt import InputError, notation
from autoopt.examples import EXAMPLES

TRANSPORT = EXAMPLES["data"].path.read_text()
KNAPSACK = r"""\max \sum_{i \in I} p_i x_i \\ \sum_{i \in I} w_i x_i \le 10 \\
0 \le x_i \le 1 \quad \forall i \in I"""
ITEMS = "I,p,w\nCafé,1250.5,4\n#2,-3,0.25\nDesk,20,12\n"
VALUES = {
    "I": ["Café", "#2", "Desk"],
    "p": {"Café": 1250.5, "#2": -3, "Desk": 20},
    "w": {"Café": 4, "#2": 0.25, "Desk": 12},
}


@pytest.fixture
def saved(tmp_path):
    def save(name, content):
        if isinstance(content, str):
            (tmp_path / name).write_bytes(content.encode())
            return tmp_path / name
        book = openpyxl.Workbook(write_only=True)
        for title, text in content.items():
            sheet = book.create_sheet(title)
            for row in csv.reader(io.StringIO(text)):
                sheet.append([float(c) if c[-1:].isdigit() and c[0] != "#" else c for c in row])
        book.save(tmp_path / name)
        return tmp_path / name

    return save


@pytest.mark.parametrize(
    "content",
    [
        ITEMS,
        "\ufeff" + ITEMS.replace("\n", "\r\n"),
        ITEMS.replace(",", "\t"),
        "sep=;\n" + ITEMS.replace(",", ";").replace("1250.5", "1.250,5").replace("0.25", "0,25"),
        ITEMS.replace("1250.5", '"$1,250.50"').replace("0.25", "25%").replace("-3", "−3"),
        ITEMS.replace("0.25", "1/4"),
        "Stock; spring\n,,\nDetails,Values\n" + ITEMS.replace("\n", "\n,,\n"),
        ITEMS.replace("I,p,w", "i,P,W\n,EUR,kg"),
        ITEMS.replace("I,p,w", "Item (I),Profit (p),w [kg]"),
        ITEMS + "Total,1267.5,16.25\n",
        f"```csv\n{ITEMS}```\n",
        {"Notes": "Made for the course", "Stock": ITEMS, "Empty": ""},
    ],
)
def test_columns_however_they_were_saved(saved, content):
    path = saved("items.csv" if isinstance(content, str) else "items.xlsx", content)
    assert notation.read_data([path], KNAPSACK) == VALUES


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (ITEMS.replace("1250.5", "n/a"), "p has the text “n/a” in the row “Café”"),
        (ITEMS.replace("1250.5,4", "?,?"), "p has the text “.” in the row “Café”"),
        (ITEMS.replace("-3", ""), "p has an empty cell in the row “#2”"),
        (ITEMS.replace("#2", ""), "column I has an empty cell"),
        (ITEMS.replace("#2", "Desk"), "label “Desk” twice"),
        (ITEMS + "Total,7,7\n", "“Total” in the table of I is not the sum"),
        ("I;p;w\na;1.250;4\nb;2;3\n", "1.250 may be a decimal or thousands"),
        ('I,p,w\na,"1,250",4\nb,2,3\n', "1,250 may be a decimal or thousands"),
        ("name,price\na,1\n", "names no symbol"),
    ],
)
def test_a_doubtful_table_is_refused_with_its_place(saved, content, message):
    with pytest.raises(InputError, match=message):
        notation.read_data([saved("items.csv", content)], KNAPSACK)


def test_decimal_commas_in_one_column_are_not_two_columns(saved):
    with pytest.raises(InputError, match="one heading over two columns"):
        notation.read_data([saved("s.csv", "supply\n1,5\n2,25\n")], TRANSPORT)


COSTS = "Leeds,York,Hull\nNorth,4,6,9\nSouth,7,3,5\n"
MARGINS = {"s": "Plant,Supply\nSouth,60\nNorth,50\n", "d": "Leeds,York,Hull\n30,45,25\n"}


@pytest.mark.parametrize(
    "content",
    [
        "c,4,6,9\n,7,3,5\ns,50,60\nd,30,45,25\n",
        "Freight\n\nc\n4,6,9\n7,3,5\n\ns =\n50\n60\n\nd:\n30,45,25\nm,2\n",
        "c,Leeds,York,Hull,s\nNorth,4,6,9,50\nSouth,7,3,5,60\nd,30,45,25\n",
        "from,to,c\n1,1,4\n1,2,6\n1,3,9\n2,1,7\n2,2,3\n2,3,5\n|s,d\n50,30\n60,45\n,25\n",
        {"c": ",1,2,3\n1,4,6,9\n2,7,3,5\n", "s": "1,50\n2,60\n", "d": "30\n45\n25\n"},
        {"c": f"Costs\n\nPlant,{COSTS}", **MARGINS},
        {"c": COSTS, **MARGINS},
        {"c": ",Leeds,York,Hull,Total\nNorth,4,6,9,19\nSouth,7,3,5,15\nSum,11,9,14,34", **MARGINS},
    ],
)
def test_each_layout_of_a_transport_table_gives_its_optimum(saved, content):
    if isinstance(content, str):
        paths = [saved(f"part{n}.csv", part) for n, part in enumerate(content.split("|"))]
    else:
        paths = [saved("data.xlsx", content)]
    result = autoopt.solve(TRANSPORT, data=paths)
    assert result.objective == pytest.approx(410), result.message


def test_a_table_with_any_value_spoilt_is_refused(saved):
    chance, clean = random.Random(0), list(csv.reader(io.StringIO(ITEMS)))
    for _ in range(20):
        rows = [list(row) for row in clean]
        rows[chance.randint(1, 3)][chance.randint(1, 2)] = chance.choice(["", "-", "tbd", "1.2.3"])
        path = saved("items.csv", "\n".join(map(",".join, rows)))
        result = autoopt.solve(KNAPSACK, data=path)
        assert result.status == "error"
        assert "fault" not in result.message
