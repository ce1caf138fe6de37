"""Files as shops export them give the answers of the clean orders, or name the flag to add."""

import re
import sys
import zipfile
from datetime import date, datetime
from decimal import Decimal
from functools import partial

import pyarrow as pa
import pytest
from pyarrow import parquet

import pg_assoc
from fixtures import exports
from fixtures.exports import BOUGHT, COLUMNS, LINES, PRODUCTS
from testbed import brute_force

pytestmark = pytest.mark.filterwarnings("ignore:left out")


@pytest.fixture
def read(tmp_path):
    def read(text, tid="id", item="item", **keywords):
        (path := tmp_path / "sales.csv").write_text(text, "utf-8")
        return pg_assoc.read(path, tid, item, **keywords)

    return read


def answers(baskets, sequences):
    return [
        list(baskets.rules(0.05, 0.1)),
        list(baskets.related()),
        list(baskets.fit()),
        list(baskets.bundles(20)),
        list(sequences.sequences(0.5, max_length=3, max_gap="9 days")),
        list(sequences.next(0.3, 0.1, within="200 hours")),
    ]


@pytest.fixture(scope="module")
def expected():
    """The answers on frames that hold just the purchases, with the values worked out here."""
    rows = [{**line._asdict(), "value": line.price * line.quantity} for line in BOUGHT]
    baskets = pg_assoc.baskets(rows, "order", "sku", value_col="value", customer_col="customer")
    found = answers(baskets, pg_assoc.baskets(rows, "customer", "sku", time_col="time"))
    assert all(found)
    return found


@pytest.mark.parametrize("export", exports.EXPORTS)
def test_the_same_orders_give_the_same_answers(export, expected, tmp_path):
    path, keywords = export(tmp_path)
    baskets = pg_assoc.read(path, **COLUMNS, **keywords)
    assert baskets._names.shown == {sku: name for sku, (name, _) in PRODUCTS.items()}
    by_label = baskets._named(None)
    assert answers(by_label, by_label) == expected
    reading = baskets._reading
    assert (reading.rows, reading.returns, reading.no_time) == (
        len(LINES),
        len(LINES) - len(BOUGHT),
        0,
    )
    times = [line.time for line in BOUGHT]
    assert (reading.first_time[:19], reading.last_time[:19]) == (str(min(times)), str(max(times)))


@pytest.mark.parametrize(
    ("export", "missing", "message"),
    [
        (exports.german, "decimal", r'"price" of .* holds "[\d.,]+\xa0€".*\n.*give decimal \',\''),
        (exports.german, "time_format", r'"\d\d\.\d\d\.202. \d\d:\d\d".*\nGive time_format'),
        (exports.american, "time_format", r'"1/\d+/25 .*M".*\nGive time_format'),
        (exports.spreadsheet, "sheet", '2 sheets\nGive one of "Notes", "Orders" as sheet'),
    ],
)
def test_a_missing_flag_is_named_with_the_value(export, missing, message, tmp_path):
    path, keywords = export(tmp_path)
    with pytest.raises(pg_assoc.BadArgument, match=message):
        pg_assoc.read(path, **COLUMNS, **{**keywords, missing: None})


def values(read, cells, separator=";", **keywords):
    rows = (f'{n}{separator}i{n}{separator}"{cell}"\n' for n, cell in enumerate(cells))
    text = "".join([separator.join(["id", "item", "paid\n"]), *rows])
    found = read(text, value_col="paid", **keywords).bundles(9, min_itemset_size=1)
    return [value for _, _, value in sorted(found)]


@pytest.mark.parametrize(
    ("decimal", "cells", "numbers"),
    [
        (",", ["1.299", "1 299,5", "1\u202f000.000,25 €", ",5"], "1299 1299.5 1000000.25 0.5"),
        (",", ["-3,10", "3,10-", "EUR 2", "1,5E2"], "-3.1 -3.1 2 150"),
        (".", ["1.299", "1,299", "CHF 1'299.50", "1,29,999"], "1.299 1299 1299.5 129999"),
        (None, ["$1,299.00", "-$5", "$-5", "($5.25)", "\u22124"], "1299 -5 -5 -5.25 -4"),
        (None, ["1.299", "1,299", "2.5"], "1.299 1299 2.5"),
        (",", ["12,-", "1.299,\u2013 €", "-3,--", "12,50-", "-   €"], "12 1299 -3 -12.5 0"),
        (".", ["Fr. 12.-", "Fr. 1'299.50"], "12 1299.5"),
        (None, ["$ -   ", "$2"], "0 2"),
        (",", ["12,50 kr.", "kr 3"], "12.5 3"),
        (None, ["0.125", "+7", "1e3", "007"], "0.125 7 1000 7"),
    ],
)
def test_numbers(read, decimal, cells, numbers):
    assert values(read, cells, decimal=decimal) == list(map(Decimal, numbers.split()))


@pytest.mark.parametrize(
    ("decimal", "cells", "message"),
    [
        (None, ["3", "1.299"], "\"1.299\", which may be 1.299 or 1299\n.*decimal ','"),
        (None, ["1,299"], "may be 1299 or 1.299"),
        (None, ["2.5", "12,50"], "\"12,50\".*\n.*give decimal ','"),
        (",", ["12.50"], "\"12.50\".*\n.*give decimal '.'"),
        (None, ["12,-"], "\"12,-\".*\n.*give decimal ','"),
        (None, ["-"], "no number"),
        (",", ["0.125"], "give decimal '.'"),
        (None, ["$1", "2 €"], "two currencies"),
        (";", ["1"], "must be ',' or '.'"),
        *((None, [cell], "no number") for cell in ("n/a", "5%", "1 2", "--1", "1.2.3", "(4", ".")),
    ],
)
def test_numbers_that_are_unclear(read, decimal, cells, message):
    with pytest.raises(pg_assoc.BadArgument, match=message):
        values(read, cells, decimal=decimal)


def test_a_point_is_decimal_between_commas(read):
    assert values(read, ["1.299"], ",") == [Decimal("1.299")]
    for separator in "\t|":
        with pytest.raises(pg_assoc.BadArgument, match=r"may be 1\.299 or 1299"):
            values(read, ["1.299"], separator)


def test_a_price_times_a_quantity_is_exact(read, tmp_path):
    text = "id,item,n,each\n1,a,3,0.1\n1,b,1.5,12345678901234567890123456789.01\n1,c,,4\n2,d,2,\n"
    with pytest.warns(UserWarning, match=r"rows with no value.* \(2\)"):
        baskets = read(text, quantity="n", price="each")
    worth = {
        items[0]: value
        for items, _, value in baskets.bundles(min_itemset_size=1, max_itemset_size=1)
    }
    assert (worth["a"], worth["b"]) == (
        Decimal("0.3"),
        Decimal("18518518351851851835185185183.515"),
    )
    assert read(text, price="each").bundles(include_items=["c"], exclude_items=["b"])[
        0
    ].value == Decimal("4.1")
    columns = {"id": [1] * 3, "item": [*"abc"], "n": [3, 3, -1], "each": [0.1, 1.299, 9]}
    parquet.write_table(pa.table(columns), path := tmp_path / "sales.parquet")
    typed = pg_assoc.read(path, "id", "item", quantity="n", price="each", decimal=",")
    assert list(typed.bundles()) == [(["a", "b"], 1, Decimal("4.197"))]


def test_a_line_of_totals_is_counted_and_not_parsed(read):
    with pytest.warns(
        UserWarning, match=r"no item \(1\), rows with a quantity of 0 or less \(1\)$"
    ):
        baskets = read("id,item,n\n1,a,1\n1,b,0\nTotal,,1 piece\n", quantity="n")
    assert (baskets._reading.rows, len(baskets.itemsets(1))) == (3, 1)


@pytest.mark.parametrize(
    ("format", "times"),
    [("%d.%m.%Y", ("31.1.2025", "02.02.2025")), ("%d%m%Y", ("31012025", "02022025"))],
)
def test_a_format_with_no_clock_gives_dates(read, format, times):
    text = "id,item,day\n1,z,{}\n1,a,{}\n".format(*times)
    baskets = read(text, time_col="day", time_format=format)
    assert [len(baskets.next(1, within=days)) for days in (1, 2)] == [0, 1]
    assert baskets._reading.first_time == "2025-01-31"
    with pytest.raises(pg_assoc.BadArgument, match="Give time_format"):
        read(text, time_col="day")


@pytest.mark.parametrize(
    ("format", "cell", "time"),
    [
        ("%m/%d/%Y %I:%M %p", "1/2/2025 1:00\u202fPM", "2025-01-02 13:00:00"),
        ("%-m/%-d/%Y %-I%p", "1/2/2025 1PM", "2025-01-02 13:00:00"),
        ("%D %r", "01/02/25 01:00:00 PM", "2025-01-02 13:00:00"),
        ("%d.%m.%Y\xa0%H:%M", "2.1.2025\xa013:00", "2025-01-02 13:00:00"),
        ("%d %b %Y", "2 Jan 2025", "2025-01-02"),
        ("%F %k.%M", "2025-01-02 9.30", "2025-01-02 09:30:00"),
        ("%e %h %Y %l%P", "2 Jan 2025 1pm", "2025-01-02 13:00:00"),
    ],
)
def test_a_format_gives_the_whole_time(read, format, cell, time):
    baskets = read(f"id,item,day\n1,a,{cell}\n", time_col="day", time_format=format)
    assert baskets._reading.first_time == time


@pytest.mark.parametrize(
    ("format", "cell", "message"),
    [
        ("%m/%d/%Y %H:%M %p", "1/2/2025 1:00 PM", "afternoon for the morning"),
        ("%m/%d/%Y %I:%M", "1/2/2025 12:30", "afternoon for the morning"),
        ("%d.%m.%Y %H:%m", "31.01.2025 13:05", "the month twice"),
        ("%d.%M.%Y %H:%M", "31.01.2025 13:05", "the minute twice"),
        ("%d.%M.%Y", "31.01.2025", "a minute but no hour"),
        ("%W/%Y", "03/2025", "cannot read weeks"),
        ("%d.%m.%Y %T.%f", "31.01.2025 13:00:00.5", "fractions"),
    ],
)
def test_a_format_that_would_fit_but_misread_is_refused(read, format, cell, message):
    with pytest.raises(pg_assoc.BadArgument, match=message):
        read(f"id,item,day\n1,a,{cell}\n", time_col="day", time_format=format)


def test_a_day_of_the_year_is_read_right_or_refused(read):
    reading = partial(read, "id,item,day\n1,a,2025-045\n", time_col="day", time_format="%Y-%j")
    if sys.platform == "win32":
        with pytest.raises(pg_assoc.BadArgument, match="%j, which cannot be read on Windows"):
            reading()
    else:
        assert reading()._reading.first_time == "2025-02-14"


def test_a_sheet_whose_early_days_alone_became_dates(tmp_path):
    """A German spreadsheet makes 1 February of the American 1/2/2025, and text of 1/13/2025."""
    rows = [("id", "item", "day"), (1, "a", date(2025, 2, 1)), (1, "b", "1/13/2025")]
    path = exports.workbook(tmp_path / "sales.xlsx", {"Sheet1": rows})
    with pytest.warns(UserWarning, match="days and months .* may be swapped"):
        pg_assoc.read(path, "id", "item", time_col="day", time_format="%m/%d/%Y")


def test_dates_that_look_like_numbers_need_a_format_for_a_span(read):
    baskets = read("id,item,day\n1,z,20250131\n1,a,20250202\n", time_col="day")
    with pytest.raises(pg_assoc.BadArgument, match="Give time_format"):
        baskets.next(1, within=2)


@pytest.mark.parametrize("cell", ["12.31.2025", "31.01.25", "31.01.2025 10:00", "2025-01-31"])
def test_a_time_that_does_not_fit_is_shown(read, cell):
    with pytest.raises(pg_assoc.BadArgument, match=f'"{re.escape(cell)}", which does not fit'):
        read(f"id,item,day\n1,a,{cell}\n", time_col="day", time_format="%d.%m.%Y")


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"price": "n", "value_col": "n"}, "does not go with"),
        ({"time_format": "%Y"}, "needs time_col"),
        ({"time_format": "DD.MM.YYYY", "time_col": "n"}, "format for strptime"),
        ({"sheet": "Orders"}, "only for a workbook"),
        ({"quantity": "pieces"}, 'lacks "pieces"'),
        ({"quantity": "n", "item": None, "one_hot": True}, "a row for each item"),
        ({"price": "n", "split": "+"}, "a row for each item"),
        ({"name_column": "n", "split": "+"}, "a row for each item"),
        ({"taxonomy_columns": ["kind"]}, "only for a file of levels"),
    ],
)
def test_keywords_that_do_not_go_together(read, keywords, message):
    with pytest.raises(pg_assoc.BadArgument, match=message):
        read("id,item,n\n1,a,2\n", **keywords)


def test_an_empty_cell_takes_its_baskets_only_value(read):
    """The value may come later in the file, even on a row that is then left out."""
    padding = "9,z,south\n" * 150_000
    text = f"id,item,shop\n1,a,\n2,b,north\n2,c,south\n2,d,\n3,e,\n{padding}1,,north\n"
    found = read(text, group_cols="shop").itemsets(min_count=1)
    assert [(shop, *items) for shop, items, *_ in found] == [
        *[("north", "a"), ("north", "b"), ("south", "c"), ("south", "z"), (None, "d"), (None, "e")]
    ]


def test_a_time_is_filled_in_only_beside_a_customer(read, tmp_path):
    text = "id,item,who,day\n1,a,ann,1\n1,b,,\nid,item,who,day\n"
    assert read(text, time_col="day")._reading.no_time == 1
    reading = read(text, time_col="day", customer_col="who")._reading
    assert (reading.no_time, reading.repeated_headers) == (0, 1)
    seasons = pa.DictionaryArray.from_arrays([0, None, 1], ["spring", "autumn"], ordered=True)
    columns = {"id": [1, 1, 2], "item": [*"abc"], "who": [7, None, 7], "day": seasons}
    parquet.write_table(pa.table(columns), path := tmp_path / "sales.parquet")
    baskets = pg_assoc.read(path, "id", "item", time_col="day", customer_col="who")
    found = baskets.next(1, max_lhs_size=1)
    assert [(*row.earlier, *row.later) for row in found] == [("a", "c"), ("b", "c")]


def test_a_sheet_may_mix_typed_cells_with_text(tmp_path):
    rows = [
        ("id", "item", "day", "paid"),
        (1, "a", date(2025, 2, 1), 1.299),
        (1, "b", "03.02.2025", "1.299"),
        (1, "c\nd, e", datetime(2025, 1, 2), "0,5 €"),
    ]
    path = exports.workbook(tmp_path / "sales.xlsx", {"Sheet1": rows})
    local = {"decimal": ",", "time_format": "%d.%m.%Y"}
    baskets = pg_assoc.read(path, "id", "item", time_col="day", value_col="paid", **local)
    assert baskets.bundles(1)[0].value == Decimal("1300.799")
    assert [(*row.earlier, *row.later) for row in baskets.next(1, within=2)] == [("a", "b")]


@pytest.mark.parametrize(
    ("rows", "keywords"),
    [
        ([["Baskets"], ["tea", "jam"], ["tea"]], {"layout": "baskets", "skip": 1}),
        ([["tea", "jam"], [True, 1], [True, 0]], {"layout": "one-hot"}),
        ([[1, "tea"], [1, "jam"], [2, "tea"]], {"tid": 1, "item": 2, "no_header": True}),
    ],
)
def test_a_sheet_has_every_layout(tmp_path, rows, keywords):
    baskets = pg_assoc.read(exports.workbook(tmp_path / "a.xlsx", {"A": rows}), **keywords)
    assert brute_force.comparable(baskets.rules(0.5)) == brute_force.rules(
        [{"tea", "jam"}, {"tea"}], 0.5, 0.5
    )


def test_an_empty_sheet_or_one_of_other_columns(tmp_path):
    path = exports.workbook(tmp_path / "a.xlsx", {"A": [], "B": [["id", "name"]]})
    for sheet, message in [
        ("A", "no rows"),
        ("B", 'It seems to be "id", "name"'),
        ("C", "no sheet"),
    ]:
        with pytest.raises(pg_assoc.BadArgument, match=message):
            pg_assoc.read(path, "id", "item", sheet=sheet)


def test_an_open_document_sheet(tmp_path):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    rows = "".join(
        f"<table:table-row>{''.join(map(cell.format, row))}</table:table-row>"
        for row in [("id", "item"), (1, "tea"), (1, "jam")]
    )
    with zipfile.ZipFile(path := tmp_path / "a.ods", "w") as file:
        file.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        file.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        file.writestr("content.xml", f'<table:table table:name="A">{rows}</table:table>')
    assert len(pg_assoc.read(path, "id", "item").rules(1)) == 2


@pytest.mark.parametrize(
    ("rows", "keywords", "doubt"),
    [
        ("1,4.00638E+12,a\n", {}, '"item" holds "4.00638E.12", as if a spreadsheet had rounded'),
        ("1,tea,NULL\n", {"customer_col": "more"}, '"NULL" counts as a customer'),
        ("1,a,\n,b,\n,c,\n2,a,\n,b,\n", {}, "3 of the 5 rows with an item have no id"),
        ("1,tea,\n", {"name_column": "more"}, "no item has a name"),
    ],
)
def test_a_likely_misreading_gets_a_warning(read, rows, keywords, doubt):
    with pytest.warns(UserWarning, match=doubt):
        read(f"id,item,more\n{rows}", **keywords)


def test_a_nul_does_not_hide_the_separator(read):
    assert read("id;item\n1;a,\0b\n1;c\n").itemsets(1, kind="maximal")[0].items == ["a,\0b", "c"]
