"""What a reader sees on the page."""

from playwright.sync_api import expect


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def ruleids(page):
    return [int(text) for text in texts(page, "#table td:last-child")]


def expect_ruleids(page, expected):
    """Waits, as typing is answered after a pause."""
    expect(page.locator("#table td:last-child")).to_have_text([str(n) for n in expected])


def dots(page, plot):
    """The last trace is the ring around the selected rule."""
    return page.locator(f"#{plot} .trace:not(:last-child) .point")


def rings(page, plot):
    return page.locator(f"#{plot} .trace:last-child .point")


def centre(locator):
    locator.scroll_into_view_if_needed()
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def point_at(page, dot):
    """Plotly lays a sheet over its dots to catch the mouse, so Locator.hover would refuse."""
    page.mouse.move(*centre(dot))
    expect(page.locator("#tooltip")).to_be_visible()


def overlapping(page, selector):
    boxes = [label.bounding_box() for label in page.locator(selector).all()]
    assert boxes

    def meet(a, b, start, size):
        return a[start] < b[start] + b[size] and b[start] < a[start] + a[size]

    return [
        (a, b)
        for n, a in enumerate(boxes)
        for b in boxes[:n]
        if meet(a, b, "x", "width") and meet(a, b, "y", "height")
    ]
