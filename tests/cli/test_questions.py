"""The commands that each ask one question, such as pg-assoc related."""

import csv
import json
from pathlib import Path

import pytest
from pyarrow import parquet

import pg_assoc
from fixtures import exports
from pg_assoc.cli.main import _QUESTIONS, _parser, main
from pg_assoc.cli.mining.flags import flag
from pg_assoc.python.arguments import as_a_method
from pg_assoc.workflows.functions import declared
from testbed.sql_calls import create

pytestmark = pytest.mark.filterwarnings("ignore:left out")

ASKED = {
    "itemsets": {"support": 0.1, "kind": "closed"},
    "related": {"k": 2, "order_by": "lift"},
    "substitutes": {"min_expected": 1},
    "sequences": {"min_count": 6, "max_gap": "30 days"},
    "next": {"support": 0.5, "confidence": 0.1, "max_lhs_size": 1},
    "bundles": {"top_k": 20},
    "fit": {},
}


def as_flags(keywords):
    return [f"{flag(name)}={value}" for name, value in keywords.items()]


ORDERS = ("clean.csv", *as_flags(exports.COLUMNS))


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs the command beside clean.csv, and returns what it printed and what it remarked."""
    monkeypatch.chdir(tmp_path)
    exports.clean(tmp_path)

    def run(*arguments, status=0):
        assert main(arguments) == status
        return capsys.readouterr()

    return run


@pytest.mark.parametrize("question", ASKED)
def test_a_command_prints_and_writes_what_its_method_gives(run, question, tmp_path):
    expected = getattr(pg_assoc.read("clean.csv", **exports.COLUMNS), question)(**ASKED[question])
    path, keywords = exports.german(tmp_path)
    command = (question, str(path), *as_flags(exports.COLUMNS | keywords | ASKED[question]))
    out, err = run(*command)
    assert ("=Grill" in out, "quantity of 0 or less" in err) == (True, True)
    assert out.splitlines()[-1].startswith(f"{len(expected)} r")
    run(*command, "-o", "found.parquet")
    assert parquet.read_table("found.parquet").to_pylist() == expected.to_arrow().to_pylist()
    run(*command, "-o", "found.csv")
    header, *rows = csv.reader(Path("found.csv").read_text("utf-8").splitlines())
    assert (header, len(rows)) == (expected.columns, len(expected))
    with_the_name = [cell for row in rows for cell in row if "=Grill" in cell]
    assert with_the_name
    assert all(cell == "'=Grill" or json.loads(cell) for cell in with_the_name)


@pytest.mark.parametrize("question", _QUESTIONS)
def test_a_command_has_the_options_of_its_function(question, capsys):
    function = declared(f"assoc_{question}")
    args = _parser(question).parse_args([question])
    for name in as_a_method(function).arguments:
        assert getattr(args, name) == function.option(name).default
    with pytest.raises(SystemExit):
        main([question, "--help"])
    assert "--time-format" in capsys.readouterr().out


def test_families(run):
    Path("lines.csv").write_text("gin,tonic\n" * 20 + "tea,jam\n" * 80)
    out, _ = run("families", "lines.csv", "--layout=baskets")
    assert out.splitlines()[2].split()[:5] == ["1", "gin", "+", "tonic", "20"]
    assert "The figures are of a family's first two items" in out
    assert "Only the strongest are kept, and --k says how many." in out
    assert "no two items sell together" in run("families", *ORDERS).err


def test_a_printed_table(run):
    Path("few.csv").write_text("who,day,item,paid\n1,1,pen,1000.5\n1,1,ink,1\n1,2,pad,2\n")
    few = ("few.csv", "--tid=who", "--item=item")
    out, _ = run("bundles", *few, "--value=paid", "--top-k=1")
    assert out.splitlines()[2].split() == ["ink", "+", "pad", "+", "pen", "1", "1,003.5"]
    assert out.endswith("1 row. Only the best are kept, and --top-k says how many.\n")
    assert "ink + pen > pad" in run("sequences", *few, "--time=day", "--support=1").out


def test_sums_are_printed_with_the_decimals_that_they_need(run):
    Path("few.csv").write_text("id,item,paid\n1,pen,5479\n1,ink,0.2\n2,pin,0.001\n2,pad,1\n")
    bundles = ("bundles", "few.csv", "--tid=id", "--item=item", "--value=paid")
    assert "5,479.20" in run(*bundles, "--top-k=1").out.split()
    assert {"5,479.200", "1.001"} <= set(run(*bundles).out.split())


def test_a_long_result_is_printed_from_its_most_useful_rows(run):
    rare = "".join(f"a{n},b{n}\n" * 2 for n in range(40))
    Path("lines.csv").write_text(rare + "tea,zest\n" * 3 + "tea\n")
    lines = ("lines.csv", "--layout=baskets")
    out, _ = run("related", *lines)
    assert [line.split()[0] for line in out.splitlines()[2:5]] == ["tea", "zest", "a0"]
    assert "82 rows. These are 50 for the most common items, and --lhs-items picks" in out
    out, _ = run("itemsets", *lines, "--min-count=2")
    assert out.splitlines()[2].split()[:4] == ["tea", "+", "zest", "3"]
    assert "123 rows. Those of a single item (82) are not printed." in out


def test_orders_taken_for_sequences_lead_to_the_customer_flag(run):
    out, err = run("next", *ORDERS[:3], "--time=time", "--support=0.1")
    assert "is --customer (or else --tid) the customer" in err
    assert "give the column of customers as --customer" in out


def test_it_says_what_it_does_not_print(run):
    out, _ = run("sequences", *ORDERS, "--support=0.5")
    counts = [int(line.split()[-2]) for line in out.splitlines()[2:-1]]
    assert (len(counts), counts) == (50, sorted(counts, reverse=True))
    assert "These are the 50 with the largest count; -o keeps them all." in out
    assert "that name a customer" in run("fit", *ORDERS).out
    assert "0 rows. A lower --support (1) may" in run("itemsets", *ORDERS, "--support=1").out


def test_items_are_named_in_flags_as_they_are_shown(run):
    out, _ = run("related", *ORDERS, '--lhs-items="Tea, loose"', "--exclude-items=Jam,A3")
    assert ("Jam" in out, "Grill" in out, out.count("Tea, loose")) == (False, False, 2)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("itemsets", *ORDERS), "needs --support or --min-count"),
        (("next", *ORDERS[:3], "--support=1"), "needs --time"),
        (("bundles", *ORDERS[:3]), "needs --value or --price"),
        (("related", *ORDERS, "--k=0"), "got 0"),
        (("related", *ORDERS, "-o", "found.html"), "End it in .csv, .parquet."),
        (("related", *ORDERS, "--names=names.csv", "-o", "names.csv"), "is an input"),
        (("related", *ORDERS, "--names=missing.csv"), "does not exist"),
        (("related", *ORDERS[:3], "--time=name"), "Give --time-format"),
        (("related", *ORDERS[:3], "--customer=buyer"), 'lacks "buyer"'),
        (("related", "--table=sales", "--quantity=n"), "--quantity is only for a file"),
        (("related", "--table=sales", "--name-column=n"), "is only for a file"),
    ],
)
def test_what_is_refused(run, arguments, message):
    Path("names.csv").write_text("sku,name\n12,Jam\n")
    assert message in run(*arguments, status=1).err


def test_item_values_take_the_decimal_mark(run):
    Path("values.csv").write_text("item;value\n12;1.299\n007;0,5\nA3;2\nB4;2\nB5;2\n")
    flags = "--item-values=values.csv", "--min-rhs-value=1000", "--support=0.1", "--confidence=0"
    out, _ = run("mine", *ORDERS[:3], *flags, "--decimal=,", "--max-itemset-size=2")
    assert {line.split()[1] for line in out.splitlines()[2:-1]} == {"12"}
    assert "give --decimal ','" in run("mine", *ORDERS[:3], *flags, status=1).err


@pytest.mark.client_only
def test_a_table_gives_the_files_answers(run, db, dsn):
    rows = [(line.order, line.customer, line.time, line.sku) for line in exports.BOUGHT]
    create(db, "sales", "id int, who text, day timestamp, sku text", rows)
    create(db, "kinds", "item text, parent text", [("12", "sweet"), ("B4", "sweet")])
    Path("kinds.csv").write_text("item,parent\n12,sweet\nB4,sweet\n")
    with open("names.csv", "w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows((sku, name) for sku, (name, _) in exports.PRODUCTS.items())
    table = ["--dsn", dsn, "--table=sales", "--tid=id", "--item=sku", "--customer=who"]
    table += ["--time=day", "--names=names.csv"]
    assert run("next", *table, "--support=0.5").out == run("next", *ORDERS, "--support=0.5").out
    of_file = run("itemsets", *ORDERS, "--support=0.3", "--taxonomy=kinds.csv").out
    assert "sweet" in of_file
    assert run("itemsets", *table, "--support=0.3", "--taxonomy=kinds").out == of_file
    out, _ = run("fit", *table, "--into=offers")
    [(count,)] = db.execute("SELECT count(*) FROM offers WHERE weight > 0")
    assert out == f"{count} rules. Wrote the table public.offers.\n"
