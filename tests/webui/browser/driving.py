"""A player's fingers on the table."""

_SCREEN = """([x, y]) => {
    const matrix = document.querySelector(".canvas-surface svg > g").getScreenCTM();
    return [matrix.a * x + matrix.e, matrix.d * y + matrix.f];
}"""


def on_screen(page, point):
    page.locator(".overlay").wait_for(state="attached")
    page.locator(".tap-cover").last.wait_for(state="detached")
    return page.evaluate(_SCREEN, list(point))


def place_of(served, unit):
    return next(stand.place for stand in served.battle.view("umpire").stands if stand.unit == unit)


def tap_unit(page, served, unit):
    page.mouse.click(*on_screen(page, place_of(served, unit).point))


def drag(page, start, end):
    page.mouse.move(*on_screen(page, start))
    page.mouse.down()
    page.mouse.move(*on_screen(page, end), steps=4)
    page.mouse.up()


def button(page, name, exact=True):
    return page.get_by_role("button", name=name, exact=exact)


def region(page, name):
    return page.get_by_role("region", name=name)


def draw_card(page, rank, suit):
    """Enters a card from the players' own deck."""
    button(page, "Draw a card", exact=False).click()
    button(page, suit).click()
    button(page, f"{rank} of {suit}").click()
