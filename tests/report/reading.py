"""What a reader sees on the page."""

from playwright.sync_api import expect

from fixtures.needs import CHECKOUT, need

DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
VIEWS = ("best", "graph", "table", "plane", "scatter")

_STICKING_OUT = """() => [...document.querySelectorAll("main *")].filter((element) => {
    const box = element.getBoundingClientRect();
    const isCut = element.matches("button, th, td, p, li")
        && element.scrollWidth > element.clientWidth + 1;
    return box.width > 1 && (isCut || box.left < 0 || box.right > innerWidth + 0.5);
}).map((element) => element.outerHTML.slice(0, 200))"""


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def ruleids(page, view="table"):
    """In the order in which the view draws them."""
    buttons = page.locator(f"#{view} [data-ruleid]:visible")
    return buttons.evaluate_all("all => all.map((button) => Number(button.dataset.ruleid))")


def expect_ruleids(page, expected):
    """Waits, as typing is answered after a pause."""
    expect(page.locator("#table td.ruleid")).to_have_text([str(n) for n in expected])


def dots(page):
    """The last is the first rule's."""
    return page.locator("#scatter .point")


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def shape_of(page, view, ruleid):
    if view == "scatter":
        return dots(page).nth(dots(page).count() - 1 - ruleids(page).index(ruleid))
    return page.locator(f"#{view} [data-ruleid='{ruleid}']")


def marked(page):
    """The rule that each view marks, or whether the scatter rings one."""
    pressed = "[data-ruleid][aria-pressed=true]"
    buttons = (page.locator(f"#{view} {pressed}").all() for view in VIEWS[:-1])
    ids = [int(button.get_attribute("data-ruleid")) for some in buttons for button in some]
    return ids, page.locator("#scatter .ring").count()


def is_whole_on_screen(locator):
    box = locator.bounding_box()
    return box["y"] >= 0 and box["y"] + box["height"] <= locator.page.viewport_size["height"] + 1


def serious_faults(page):
    """What axe-core holds against the page as it now is."""
    axe = CHECKOUT / "node_modules/axe-core/axe.min.js"
    need(axe.exists(), "axe-core is not installed: run make lint")
    if not page.evaluate("'axe' in window"):
        page.evaluate(axe.read_text())
    found = page.evaluate("axe.run()")["violations"]
    serious = [each for each in found if each["impact"] in ("serious", "critical")]
    return [(each["id"], each["nodes"][0]["html"]) for each in serious]


def sticking_out(page):
    """What runs off the page's edge, or is cut off within its own box."""
    return page.evaluate(_STICKING_OUT)
