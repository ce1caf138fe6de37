"""pg-assoc mine."""

import csv
import json
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

import pg_assoc
from fixtures.needs import unix_only
from pg_assoc.cli.main import main
from testbed import brute_force
from testbed.sql_calls import BEER, create, load, stored

ORDERS = ("orders.csv", "--tid", "order", "--item", "product")


@pytest.fixture
def mine(tmp_path, monkeypatch, capsys):
    """Runs the command beside orders.csv, and returns what it printed and what it remarked."""
    monkeypatch.chdir(tmp_path)
    rows = (f"{n},{item}\n" for n, basket in enumerate(BEER) for item in basket)
    Path("orders.csv").write_text("".join(["order,product\n", *rows]))

    def mine(*arguments, status=0):
        assert main(["mine", *arguments]) == status
        return capsys.readouterr()

    return mine


def saved(path="rules.csv"):
    rows = list(csv.reader(Path(path).read_text("utf-8").splitlines()))[1:]
    return brute_force.comparable(
        (int(n), json.loads(pre), json.loads(post), *map(float, rest))
        for n, pre, post, *rest in rows
    )


def test_with_no_threshold_it_prints_the_best_and_says_so(mine):
    out, err = mine(*ORDERS)
    expected = brute_force.rules(BEER, None, 0.5, top_k=50, max_rhs_size=1)
    lines = [line.split() for line in out.splitlines()[2:-1]]
    assert [[word for word in line[:-4] if word != "+"] for line in lines] == [
        [*pre, *post] for pre, post, *_ in expected
    ]
    assert "6 rules in 7 baskets" in out
    assert "50 best" in err


def test_it_says_when_it_prints_only_some(mine):
    Path("one.csv").write_text("a,b,c,d,[red]e,\x1bf\n")
    out, _ = mine("one.csv", "--layout=baskets", "--support=1")
    assert "602 rules in 1 basket. These are the best 50" in out
    assert ("[red]e" in out, "\x1b" in out) == (True, False)


def test_the_options_of_assoc_rules(mine):
    Path("kinds.csv").write_text("Item;Parent\nchips;snack, salty\n")
    Path("prices.csv").write_text('item,value\nbeer,2\nchips,1\ndiapers,5\n"snack, salty",1.5\n')
    flags = ["--min-count=2", "--confidence=0", "--taxonomy=kinds.csv", "--item-values=prices.csv"]
    flags += ["--max-lhs-value=3", '--rhs-items=beer, "snack, salty"', "--rhs-items=diapers"]
    mine(*ORDERS, *flags, "--non-redundant", "--algorithm=DIC", "-o", "rules.csv")
    values = {"beer": 2, "chips": 1, "diapers": 5, "snack, salty": 1.5}
    assert saved() == brute_force.rules(
        *(BEER, None, 0),
        **{"min_count": 2, "taxonomy": [("chips", "snack, salty")], "non_redundant": True},
        **{
            "item_values": values,
            "max_lhs_value": 3,
            "rhs_items": ["beer", "snack, salty", "diapers"],
        },
    )


@pytest.mark.client_only
def test_between_files_and_tables(mine, db, dsn):
    expected = brute_force.rules(BEER, 0.25, 0.5)
    load(db, BEER)
    mine(*ORDERS, "--support=0.25", "--dsn", dsn, "--into=from_file", "-o", "rules.html")
    assert stored(db, "from_file") == expected
    assert "diapers" in Path("rules.html").read_text("utf-8")
    flags = "--dsn", dsn, "--tid=tid,TID", "--item=item", "--support=0.25"
    mine(*flags, "--query=TABLE sales;", "-o", "rules.csv")
    assert saved() == expected
    create(db, "kinds", "item text, parent text", [("chips", "snack")])
    mine(*flags, "--table=sales", "--taxonomy=kinds", "--into=assoc_rules")
    assert stored(db) == brute_force.rules(BEER, 0.25, 0.5, taxonomy=[("chips", "snack")])
    assert "is an input" in mine(*flags, "--table=sales", "--into=sales", status=1).err


def test_no_rules_come_with_the_reason(mine):
    Path("joined.csv").write_text('order,product\n1,"tea,jam"\n')
    out, err = mine("joined.csv", *ORDERS[1:], "--support=1")
    assert ("0 rules" in out, "--split ','" in err) == (True, True)
    assert "2 rules" in mine("joined.csv", *ORDERS[1:], "--support=1", "--split", ",").out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((), "one input"),
        ((*ORDERS, "--table=t"), "one input"),
        (("--table=t", "--encoding=cp1252"), "--encoding is only for a file"),
        (("orders.csv",), '"order", "product"'),
        (("orders.csv", "--item=product"), "no --tid"),
        (("missing.csv", *ORDERS[1:]), "does not exist"),
        ((*ORDERS, "--support=5"), "got 5"),
        ((*ORDERS, "--max-rules=1", "-o", "kept.csv"), "raise --max-rules"),
        ((*ORDERS, "--memory-limit=9"), "--memory-limit must"),
        ((*ORDERS, "-o", "rules.txt"), ".parquet"),
        ((*ORDERS, "-o", "nowhere/rules.csv"), "cannot write"),
        ((*ORDERS, "-o", "orders.csv/rules.csv"), "cannot write"),
        ((*ORDERS, "-o", "r" * 300 + ".csv"), "cannot write"),
        ((*ORDERS, "-o", "./orders.csv"), "is an input"),
    ],
)
def test_what_is_refused_loses_nothing(mine, arguments, message):
    Path("kept.csv").write_text("precious")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert message in mine(*arguments, status=1).err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.parametrize(
    "name", ["rules.csv", "rules.parquet", "rules.html", "r" * 248 + ".csv"], ids=len
)
@unix_only
def test_a_file_that_is_replaced_keeps_its_mode_and_group(mine, name):
    mine(*ORDERS, "-o", name)
    whole, old = Path(name).read_bytes(), Path(name)
    assert old.stat().st_mode == Path("orders.csv").stat().st_mode
    group = 4242 if os.geteuid() == 0 else max(os.getgroups(), default=os.getegid())
    old.write_text("old")
    os.chown(old, -1, group)
    os.utime(old, (0, 0))
    old.chmod(0o664)
    Path(link := f"link{old.suffix}").symlink_to(name)
    mine(*ORDERS, "-o", link)
    new = old.stat()
    assert (new.st_mode & 0o777, new.st_gid, new.st_mtime > 0) == (0o664, group, True)
    assert old.read_bytes() == whole or old.suffix == ".html"
    assert sorted(os.listdir()) == sorted([name, link, "orders.csv"])


@unix_only
def test_a_colleagues_file_stays_theirs():
    if os.geteuid() != 0:
        pytest.skip("only root can act as two users")
    rules = pg_assoc.baskets(BEER).rules(0.25)
    with TemporaryDirectory() as folder:
        os.chmod(folder, 0o777)
        rules.save(path := Path(folder, "rules.csv"))
        os.chown(path, 4242, 4242)
        path.chmod(0o666)
        os.seteuid(4243)
        try:
            rules[:2].save(path)
        finally:
            os.seteuid(0)
        assert (path.stat().st_uid, path.stat().st_gid, len(saved(path))) == (4242, 4242, 2)
        assert os.listdir(folder) == ["rules.csv"]


@unix_only
def test_an_output_that_is_a_loop_of_links(mine):
    Path("loop.csv").symlink_to("loop.csv")
    assert "cannot write loop.csv" in mine(*ORDERS, "-o", "loop.csv", status=1).err


@pytest.mark.client_only
@unix_only
def test_a_terminal_shows_progress_on_long_work(dsn):
    ours, theirs = os.openpty()
    command = [sys.executable, "-m", "pg_assoc.cli", "mine", "--dsn", dsn, "--item=item"]
    command += ["--query=SELECT ARRAY[1, 2] AS item FROM pg_sleep(1.5)", "--support=1"]
    environment = os.environ | {"TERM": "xterm"}
    shown = b""
    with subprocess.Popen(
        command, stderr=theirs, stdout=subprocess.PIPE, env=environment
    ) as process:
        os.close(theirs)
        with suppress(OSError):  # That is how a terminal ends.
            while chunk := os.read(ours, 4096):
                shown += chunk
        assert b"2 rules" in process.stdout.read()
    os.close(ours)
    assert b"reading" in shown
