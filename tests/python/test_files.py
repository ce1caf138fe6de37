"""Files as people save them give the clean file's rules, or a message that names the cause."""

import gzip
import os
import pickle

import pyarrow as pa
import pytest
from pyarrow import parquet

import pg_assoc
from fixtures.needs import unix_only
from testbed import brute_force

pytestmark = pytest.mark.filterwarnings("ignore:left out")

B = [{"tea", "jam"}, {"tea", "jam"}, {"tea"}, {"egg"}]
TWO = brute_force.rules(B, 0.5, 0.5)
CLEAN = {
    "rows": "order,product\n7,tea\n7,jam\n007,tea\n007,jam\nC1,tea\nC2,egg\n",
    "baskets": "tea,jam\ntea,jam\ntea\negg\n",
    "one-hot": "tea,jam,egg\n1,1,0\n1,1,0\n1,0,0\n0,0,1\n",
}
NAMES = {"rows": {"tid": "order", "item": "product"}, "baskets": {}, "one-hot": {}}

ARFF = "@relation shop\n@attribute tea {t}\n@attribute jam {t}\n@data\nt,?\nt,t\n?,t\n"


def each_cell(text, change):
    return "".join(",".join(map(change, line.split(","))) + "\n" for line in text.splitlines())


SAVED = {
    "clean": lambda text: text,
    "semicolons": lambda text: text.replace(",", ";"),
    "tabs": lambda text: text.replace(",", "\t"),
    "bars": lambda text: text.replace(",", "|"),
    "byte-order mark": lambda text: "\ufeff" + each_cell(text, '"{}"'.format),
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "mixed line ends": lambda text: text.replace("\n", "\r\n", 2),
    "no last line end": str.rstrip,
    "empty rows": lambda text: "\n" + text.replace("\n", "\n\n") + ",\n,,\n  \n",
    "padded": lambda text: text.replace("\n", ",,\n"),
    "some padded": lambda text: text.replace("jam\n", "jam,,,\n").replace("1\n", "1,\n"),
    "spaces": lambda text: each_cell(text, " {}\xa0 ".format),
    "spaces and quotes": lambda text: each_cell(text, ' "{}"'.format),
}
TITLED = {
    "title": "Sales, March 2025\n\n{}".format,
    "padded title": lambda text: f"Sales;;\r\n;;\r\n{text.replace(',', ';')}",
    "title of two lines": '"Sales\nin March"\n{}'.format,
    "separator line": lambda text: f"sep=;\n{text.replace(',', ';')}",
    "capitals": lambda text: text.replace("order,product", " ORDER , Product"),
    "joined files": lambda text: (
        text.replace("\n1,0,0", "\ntea,jam,egg\n1,0,0") + "order,product\n" * ("C1" in text)
    ),
}


@pytest.fixture
def mined(tmp_path):
    def mined(text, layout="rows", name="file.csv", support=0.5, **options):
        (tmp_path / name).write_bytes(text.encode() if isinstance(text, str) else text)
        baskets = pg_assoc.read(tmp_path / name, layout=layout, **NAMES[layout] | options)
        return brute_force.comparable(baskets.rules(support, 0.5))

    return mined


@pytest.mark.parametrize("layout", CLEAN)
def test_as_people_save_it(mined, layout):
    for name, change in (SAVED | ({} if layout == "baskets" else TITLED)).items():
        assert mined(change(CLEAN[layout]), layout) == TWO, name
    assert mined(gzip.compress(CLEAN[layout].encode()), layout, "FILE.CSV.GZ") == TWO


@pytest.mark.parametrize("layout", CLEAN)
def test_encodings(mined, layout):
    text = CLEAN[layout].replace("jam", "thé €")
    for encoding in ("cp1252", "utf-16"):
        assert mined(text.encode(encoding), layout, encoding=encoding) == mined(text, layout) != []
        with pytest.raises(pg_assoc.BadArgument, match="Give its encoding"):
            mined(text.encode(encoding), layout)


def test_what_lies_past_the_first_lines(mined):
    filler = "".join(f"x{n},egg\n" for n in range(150_000))
    text = f'order,product\n{filler}1,"a, ""b""\nc"\n1,7" plate,\n'
    assert {rule[0][0] for rule in mined(text, support=1e-9)} == {'a, "b"\nc', '7" plate'}
    for ending, message in ((b"1,th\xe9\n", "encoding"), (b'1,"tea\n2,jam\n', "line 150002")):
        with pytest.raises(pg_assoc.BadArgument, match=message):
            mined(f"order,product\n{filler}".encode() + ending)


def test_other_shapes(mined):
    assert mined(CLEAN["baskets"].replace(",", "  "), "baskets", separator=" ") == TWO
    assert mined("Item 1,Item 2\n" + CLEAN["baskets"], "baskets", skip=1) == TWO
    assert mined(CLEAN["rows"].partition("\n")[2], no_header=True, tid=1, item=2) == TWO
    joined = 'product\n"tea, jam"\n"tea,jam,"\ntea\negg\n'
    assert mined(joined, tid=None, split=",") == TWO
    assert (
        mined(
            "m;d;product\n1;11;tea+jam\n11;1;tea+jam\n1;1;tea\n2;2;egg\n", tid=["m", "d"], split="+"
        )
        == TWO
    )
    for yes, no in (("TRUE", "FALSE"), ("x", ""), ("1.0", "0.0"), ("Yes", "no")):
        assert mined(CLEAN["one-hot"].translate({48: no, 49: yes}), "one-hot") == TWO
    assert mined(",tea,jam,egg\n0,1,1,0\n1,1,1,0\n2,1,0,0\n3,0,0,1\n", "one-hot") == TWO
    assert [
        rule[5] for rule in mined(CLEAN["one-hot"] + "0,0,0\n" * 4, "one-hot", support=0.25)
    ] == [8 / 3] * 2


def test_separators_by_their_names(mined):
    for name, character in (("space", " "), ("tab", "\t")):
        assert mined(CLEAN["baskets"].replace(",", character), "baskets", separator=name) == TWO
        lists = "product\n" + CLEAN["baskets"].replace(",", character)
        assert mined(lists, tid=None, separator=",", split=name) == TWO


@pytest.mark.parametrize(
    "printed",
    [
        *("['tea', 'jam']", '["tea","jam"]', "{tea,jam}", "('tea', 'jam')", "[1, 2]"),
        *("frozenset({'tea', 'jam'})", 'c("tea", "jam")', "['tea (green)', 'jam [red]']"),
    ],
)
def test_lists_as_a_program_prints_them(mined, printed):
    quoted = printed.replace('"', '""')
    for text, options in (
        (f'order,product\n1,egg\n2,"{quoted}"\n', {"split": ","}),
        (f"{printed}\n{printed}\n", {"layout": "baskets"}),
    ):
        with pytest.raises(pg_assoc.BadArgument, match="lists as a program prints them"):
            mined(text, **options)


@pytest.mark.parametrize(
    "items", [("[gift] tea", "jam [red]"), ("(20-30]", "[0-10)"), ("0", "1"), ("#tea", "@jam")]
)
def test_items_that_only_resemble_markup(mined, items):
    line = ",".join(items)
    expected = brute_force.rules([set(items)] * 2, 0.5, 0.5)
    assert mined(f"{line}\n{line}\n", "baskets") == expected
    assert mined(f'order,product\n1,"{line}"\n2,"{line}"\n', split=",") == expected


def test_cells_of_several_lines_that_swallowed_nothing(mined):
    address = '"Ann Lee\n12 Main St, Springfield, IL"'
    assert mined(CLEAN["rows"].replace("\n", f",{address}\n").replace(address, "to", 1)) == TWO
    assert mined('product\n"tea\njam"\n"tea\njam"\ntea\negg\n', tid=None, split="\n") == TWO


def test_an_address_between_two_columns_is_no_row(mined):
    address = '"12 High St, Apt 4\nSpringfield, IL"'
    rows = "".join(f"A{n},{address},{item}\n" for n in range(2) for item in ("tea", "jam"))
    assert len(mined(f"order,address,product\n{rows}")) == 2


def test_a_cell_with_a_whole_row_in_it_is_told_of(tmp_path):
    (path := tmp_path / "file.csv").write_text('id,item,note\n1,a,"x\n2,b,\n3\n4,c,12"\n5,d,\n')
    with pytest.warns(UserWarning, match="may have swallowed rows"):
        pg_assoc.read(path, "id", "item")


@pytest.mark.parametrize("note", ["x" * 200_000, '"' + "a; b|c, " * 100_000 + '"'], ids=len)
def test_a_long_cell(mined, note):
    rows = CLEAN["rows"].replace("product", "product,note")
    assert mined(rows.replace("7,tea", f"7,tea,{note}", 1)) == TWO
    padded = rows.replace("\n", ",\n") + "C2,egg,\n" * 200
    assert mined(f'{padded}C2,egg,{note},\nC2,egg,"two\nlines"\n') == TWO
    assert len(mined(f"tea,{note}\n", "baskets", separator=",")) == 2


def test_rows_with_no_time_are_counted(tmp_path):
    (path := tmp_path / "file.csv").write_text(
        "id,day,item\nc1,2025-01-01,phone\nc1,,cable\nc1,,\n"
    )
    with pytest.warns(UserWarning, match=r"no item \(1\), rows with no time.* \(1\)$"):
        baskets = pg_assoc.read(path, "id", "item", time_col="day")
    assert len(baskets.rules(1)) == 2
    columns = {"id": [1, float("nan"), 1], "day": [1, 2, float("nan")], "item": ["a", "b", "c"]}
    parquet.write_table(pa.table(columns), path := tmp_path / "file.parquet")
    with pytest.warns(UserWarning, match=r"no item \(1\), rows with no time.* \(1\)$"):
        pg_assoc.read(path, "id", "item", time_col="day")


@pytest.mark.parametrize("layout", CLEAN)
def test_named_items_are_trimmed_as_the_files_are(tmp_path, layout):
    (path := tmp_path / "file.csv").write_text(CLEAN[layout].replace("tea", "tea "))
    baskets = pg_assoc.read(path, layout=layout, **NAMES[layout])
    rules = baskets.rules(0.5)
    for each in (rules, pickle.loads(pickle.dumps(rules))):
        assert each.recommend(["tea "]).item.tolist() == ["jam"]
    assert rules.explain(["tea "], ["\xa0jam"])[0].count == 2
    options = {"lhs_items": ["drink"], "taxonomy": [("tea", "drink")]}
    padded = {"lhs_items": ["drink "], "taxonomy": [("tea ", " drink")]}
    assert list(baskets.rules(0.5, **padded)) == list(baskets.rules(0.5, **options)) != []


def test_parquet(tmp_path):
    lists = [[" tea", "jam"], ["tea", "jam", "", None], ["tea"], None, ["egg"]]
    rows = {
        "order": [1, 1, 2, 2, 3, 4, 5],
        "product": ["tea", "jam ", "tea", "jam", "tea", "egg", ""],
    }
    for columns, tid in ((rows, "Order"), ({"product": lists}, None)):
        parquet.write_table(pa.table(columns), tmp_path / "file.parquet", row_group_size=2)
        found = pg_assoc.read(tmp_path / "file.parquet", tid, "product").rules(0.5)
        assert brute_force.comparable(found) == TWO


def test_items_that_look_alike_are_named(mined):
    with pytest.warns(UserWarning, match='"thé", "THE\u0301"$'):
        assert len(mined("thé,THE\u0301\njam\n", "baskets")) == 2


def test_what_is_left_out_is_counted(mined):
    table = "id,tea,jam,egg\na,1,1,0\nb,1,1,0\nc,1,0,0\nd,0,0,1\nTotal,3,2,1\n"
    with pytest.warns(UserWarning, match="rows of totals"):
        assert mined(table, "one-hot", tid="id") == TWO
    with pytest.warns(UserWarning, match=r"may be footnotes.* \(1\)$"):
        mined(table.replace("Total,3,2,1", "Source: the till"), "one-hot", tid="id")
    with pytest.warns(UserWarning, match=r"no id or no item \(3\), lines above the header \(1\)$"):
        assert mined(f"Sales\n{CLEAN['rows']},tea\n9,\n,\nTotal\n") == TWO


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("", {}, "has no rows"),
        ("id,product\n1,tea\n", {}, 'lacks "order"'),
        ("1,tea\n2,jam\n", {}, "no_header"),
        ("order,product\n1,tea\n1,jam, red\n2,tea\n", {}, 'past the last column: "red"'),
        ("order,product\n1,jam, red\n1,tea, hot\n", {}, "past the last column"),
        ('order,product\n1,"tea\n1,jam\n2,"egg"\n', {}, "quote in line 2"),
        ('tea,jam\n"tea,jam\negg\n', {"layout": "baskets"}, "quote in line 2"),
        ("Item 1,Item 2\n" + CLEAN["baskets"], {"layout": "baskets"}, "skip 1"),
        ("Sales\n\n" + CLEAN["baskets"], {"layout": "baskets"}, "skip 1"),
        ("Shop,North\nDay,Monday\n,\n" + CLEAN["baskets"], {"layout": "baskets"}, "skip 2"),
        ("# Day: Monday\n# Shop: North\n" + CLEAN["baskets"], {"layout": "baskets"}, "skip 2"),
        (f"```csv\n{CLEAN['baskets']}```\n", {"layout": "baskets"}, "Markdown"),
        ("sep=,\n" + CLEAN["baskets"], {"layout": "baskets"}, "skip 1"),
        (CLEAN["rows"], {"layout": "baskets", "item": "product"}, "no columns"),
        ("1,1,0\n1,0,0\n", {"layout": "one-hot"}, "no header"),
        ("tea,jam\n1,1\n,\n1,\n", {"layout": "one-hot"}, "blank"),
        ("tea,jam\n1,maybe\n", {"layout": "one-hot"}, '"jam" holds "maybe"'),
        ("id,tea\n1,1\n2,1\n3,0\n4,1\n", {"layout": "one-hot"}, "like an id"),
        (
            'order,product\n1,"7 plate\n1,jam\n2,tea\n2,jam\n3,pan 12"\n4,egg\n',
            {},
            r"plate\\n1,jam",
        ),
        ('order,product\n"1,plate\n2,tea\n3,pan 12"\n', {}, "line breaks"),
        ('order,product,note\n1,tea,"7 in\n2,jam,\n3,pan,12"\n', {}, "line breaks"),
        ('order,product,note\n1,tea,"a\nC2,jam,\n3,pan,12"\n', {}, "line breaks"),
        ("id,a,b,c\n1,1,0,1\n2,1,1,0\n3,0,0,1\n4,1,1,1\n", {"layout": "baskets"}, "layout one-hot"),
        ('order,product\n1,"{tea,jam(big)}"\n', {"split": ","}, "as a program prints"),
        ('order,product\n1,"{jam(big),tea}"\n', {"split": ","}, "as a program prints"),
        ('note,order,product\n"a,1,tea\nb",2,jam\n', {}, "line breaks"),
        ('product\n"7 plate\npan 12"\n', {"tid": None, "split": "+"}, "line breaks"),
        ('tea,"7 plate\njam\npan 12",tea\n', {"layout": "baskets"}, "line breaks"),
        (ARFF, {"layout": "baskets"}, "Weka's ARFF"),
        ("% a comment\n" * 200 + ARFF, {"layout": "one-hot"}, "Weka's ARFF"),
        ("1 -1 2 -1 -2\n1 3 -1 2 -1 -2\n", {"layout": "baskets", "separator": " "}, "SPMF.*sequen"),
        ("@CONVERTED_FROM_TEXT\n<0> 1 -1 <3> 2 -1 -2\n", {"layout": "baskets"}, "SPMF.*sequen"),
        ("1 2:9:4 5\n2:5:5\n", {"layout": "baskets", "separator": " "}, "SPMF.*utilities"),
        ("@ITEM=1=tea\n@ITEM=2=jam\n1 2\n", {"layout": "baskets", "separator": " "}, "SPMF"),
        (CLEAN["one-hot"], {"layout": "baskets"}, "layout one-hot"),
        ("t,?,t\n?,t,t\nt,t,?\n", {"layout": "baskets"}, "layout one-hot"),
        ("a,1,0,0\nb,0,0,2\nc,0,1,0\nd,1,1,0\n", {"layout": "baskets"}, "layout one-hot"),
        ("order,product\n1,1 0 1\n2,0 1 1\n", {"split": "space"}, "rows of a matrix"),
        (f"order,product\n1,{'x' * 2**21}\n", {}, "line 2 .* longer than 1 MB"),
        (CLEAN["rows"], {"encoding": "klingon"}, "unknown encoding"),
        (CLEAN["rows"], {"separator": ", "}, "one ASCII character"),
        (CLEAN["rows"], {"name": "file.xlsx"}, "it is a workbook"),
        (CLEAN["rows"], {"name": "file.parquet"}, "cannot read"),
        (CLEAN["rows"], {"name": "file.csv.gz"}, "cannot read"),
        (gzip.compress(CLEAN["rows"].encode() * 99)[:-30], {"name": "file.csv.gz"}, "cannot read"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_what_is_refused(mined, text, options, message):
    with pytest.raises(pg_assoc.BadArgument, match=message):
        mined(text, **options)


@unix_only
def test_a_pipe_is_refused_unread(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(pg_assoc.BadArgument, match="not a regular file"):
        pg_assoc.read(tmp_path / "pipe", layout="baskets")
