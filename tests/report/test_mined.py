from report.reading import texts

from pg_assoc.cli import shop
from testbed.sql_calls import run


def test_rules_mined_by_group_and_with_a_taxonomy(db, open_report):
    shop.load(db)
    options = {"group_cols": ["store"], "taxonomy": "categories", "max_itemset_size": 2}
    run(db, 0.02, 0.6, "order_id", "product", min_lift=2, **options)
    page = open_report(db=db)
    assert texts(page, "#group option") == list(shop.STORES)
    page.select_option("#group", label="Harbour")
    page.select_option("#item", label="spreads")
    shown = {int(text) for text in texts(page, "#table td:last-child")}
    query = (
        "SELECT ruleid FROM assoc_rules WHERE store = 'Harbour' AND 'spreads' = ANY (pre || post)"
    )
    assert shown == {ruleid for (ruleid,) in db.execute(query)} != set()
