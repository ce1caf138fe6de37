"""What an editor, a type checker and a notebook see of the public interface."""

import doctest
import inspect
import re
import subprocess
import sys
import typing

import psycopg
import pytest

import pg_assoc
from fixtures.databases import dsn_of
from fixtures.needs import CHECKOUT, unix_only
from pg_assoc.python.arguments import as_a_method
from pg_assoc.workflows.functions import declared
from testbed import client_calls
from testbed.sql_calls import create

CLASSES = (pg_assoc.Baskets, pg_assoc.Rules, pg_assoc.Result, pg_assoc.Database)
LIMITS = {"memory_limit", "max_rules", "threads", "verbose"}
PUBLIC = {
    each.__qualname__: each
    for owner in (pg_assoc, *CLASSES)
    for name in dir(owner)
    if not name.startswith("_") and inspect.isfunction(each := getattr(owner, name))
}
SCRIPT = """
import pg_assoc

baskets = pg_assoc.baskets([["tea", "jam"], ["tea"]])
rules = baskets.rules(0.1, min_lift=1.0, algorithm="eclat", taxonomy={"tea": "drink"})
strong: pg_assoc.Rules = rules[rules.lift > 2].best(3, "lift").named({"tea": "Tea"})
print(len(strong), strong[0].pre, strong["lift"].max(), strong.to_pandas())
said: str = strong.report("rules.html")
for offer in pg_assoc.load("rules.parquet").recommend(["jam"], k=3):
    print(offer.item)
with pg_assoc.connect(dbname="shop", sslmode="require") as db:
    db.write(db.baskets("sales", ["shop", "order"], "product").rules(0.01))
    db.rules().evaluate(pg_assoc.read("june.csv", "order", "product")).save("tested.csv")
"""
SLIPS = {
    "pg_assoc.conect()": "conect",
    "baskets.ruels(0.1)": "ruels",
    "rules.recomend(['jam'])": "not callable",
    "baskets.rules(0.1, min_lfit=2)": "min_lfit",
    "baskets.rules(0.1, min_lift='high')": "min_lift",
    "baskets.rules(0.1, algorithm='fastest')": "algorithm",
    "pg_assoc.mine([1], ['a'], 0.1, order_by='best')": "order_by",
}


def keywords_of(function):
    return {n: each for n, each in inspect.signature(function).parameters.items() if n != "self"}


def require_declared(function, name, others):
    declaration, keywords = as_a_method(declared(name)), keywords_of(function)
    assert keywords.keys() - others == set(declaration.arguments)
    for argument in declaration.arguments:
        option, keyword = declaration.option(argument), keywords[argument]
        assert keyword.default in (option.default, keyword.empty), argument
        if option.is_keyword:
            words = re.findall(r"'(\w+)'", option.allowed.description)
            assert list(typing.get_args(keyword.annotation)) == words


@pytest.mark.parametrize("name", sorted(client_calls.FUNCTIONS))
def test_each_method_has_the_options_of_its_sql_function(name):
    method = name.removeprefix("assoc_")
    function = getattr(pg_assoc.Baskets, method, None) or getattr(pg_assoc.Rules, method)
    require_declared(function, "assoc_mine" if method == "rules" else name, {*LIMITS, "baskets"})
    assert method == "explain" or keywords_of(function).keys() >= LIMITS


def test_the_short_form_has_the_options_of_assoc_mine():
    require_declared(pg_assoc.mine, "assoc_mine", {*LIMITS, "tids", "items"})


@pytest.mark.parametrize("name", PUBLIC)
def test_each_keyword_has_a_type_and_is_explained(name):
    text = inspect.getdoc(PUBLIC[name])
    explained = re.findall(r"(?m)^    \**(\w+): ", text.partition("Example:")[0])
    keywords = keywords_of(PUBLIC[name])
    assert explained == list(keywords)
    assert ">>>" in text
    for keyword in keywords.values():
        assert keyword.annotation is not keyword.empty
        assert keyword.kind is not keyword.VAR_KEYWORD or name == "connect"


def test_every_example_runs(new_database, tmp_path, monkeypatch):
    db = new_database(schema=None)
    rows = [(1, "tea"), (1, "jam"), (2, "tea"), (2, "jam"), (3, "egg")]
    create(db, "sales", "order_id int, product text", rows)
    for name, value in psycopg.conninfo.conninfo_to_dict(dsn_of(db)).items():
        monkeypatch.setenv("PGDATABASE" if name == "dbname" else f"PG{name.upper()}", str(value))
    monkeypatch.chdir(tmp_path)
    runner, parser = doctest.DocTestRunner(), doctest.DocTestParser()
    for each in (pg_assoc, *CLASSES, *PUBLIC.values()):
        runner.run(parser.get_doctest(each.__doc__, {"pg_assoc": pg_assoc}, each.__name__, None, 0))
    assert (runner.failures, runner.tries > len(PUBLIC)) == (0, True)


@unix_only
def test_a_type_checker_takes_a_script_and_rejects_each_slip(tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT + "\n".join(SLIPS))
    command = [sys.executable, "-m", "mypy", "--strict", "--follow-imports=silent", "script.py"]
    environment = {"MYPYPATH": str(CHECKOUT / "src")}
    said = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    errors = dict(re.findall(r"(?m)^script.py:(\d+): error: (.*)", said.stdout))
    first = SCRIPT.count("\n") + 1
    assert [*errors] == [str(first + number) for number in range(len(SLIPS))], said.stdout
    for error, words in zip(errors.values(), SLIPS.values(), strict=True):
        assert words in error


def test_the_reference_is_made_from_every_public_name():
    page = (CHECKOUT / "docs/python-reference.md").read_text("utf-8")
    names = re.findall(r"(?m)^::: pg_assoc\.(.*)", page)
    assert sorted(names) == sorted([*pg_assoc.__all__, "spark.assoc_rules"])


def test_completion_shows_only_what_the_guide_has(db):
    words = set(re.findall(r"\w+", (CHECKOUT / "docs/python.md").read_text("utf-8")))
    baskets = pg_assoc.baskets([["tea", "jam"]])
    rules = baskets.rules(1)
    for each in (pg_assoc, baskets, rules, baskets.itemsets(1), client_calls.client_on(db)):
        shown = {name for name in dir(each) if not name.startswith("_")}
        assert shown - words - set(getattr(each, "columns", ())) == set()
    assert "lift" in dir(rules)


@pytest.mark.parametrize(
    ("ask", "advice"),
    [
        (lambda baskets: baskets.rules(), "support must not be None"),
        (lambda baskets: baskets.rule_list(0.1), "targets must not be None"),
        (lambda baskets: baskets.rules(0.1, min_lfit=2), "Did you mean min_lift"),
        (lambda baskets: baskets.rules(0.1, group_cols="a"), "when the baskets are read"),
        (lambda baskets: baskets.sequences(0.5), 'time_col="time"'),
        (lambda baskets: baskets.bundles(), 'value_col="value"'),
        (lambda baskets: baskets.rules(1).predict([["tea"]]), "pg_assoc.baskets"),
        (lambda _: pg_assoc.baskets([{"age": 3, "city": "Rome"}]), "attributes if each"),
        (lambda _: pg_assoc.baskets({"id": [1], "age": [3]}, "id"), "attributes if each"),
        (lambda _: pg_assoc.baskets({"city": ["Rome"]}, one_hot=True), "give attributes"),
    ],
)
def test_a_dead_end_says_where_to_go_in_pythons_words(ask, advice):
    with pytest.raises(pg_assoc.BadArgument, match=advice) as caught:
        ask(pg_assoc.baskets([["tea", "jam"], ["tea"]]))
    assert "NULL" not in str(caught.value)


def test_an_unknown_keyword_is_a_type_error_too():
    with pytest.raises(TypeError, match="no option colour"):
        pg_assoc.baskets([["tea"]], colour="red")
