from playwright.sync_api import expect

from tests.webui.browser.driving import button, region, tap_unit


def test_an_umpire_two_phones_and_a_tv(open_games, umpire, served, open_page):
    umpire.open_fire()
    laptop = open_page(f"/game/{served.id}")
    button(laptop, "Phones and TV").click()
    button(laptop, "Let phones join").click()

    def scan(seat, screen):
        laptop.get_by_role("tab", name=seat).click()
        expect(laptop.get_by_alt_text(f"QR code for {seat}")).to_be_visible()
        page = open_page(laptop.locator("dialog code").inner_text(), screen)
        expect(laptop.get_by_text("1 connected")).to_be_visible()
        return page

    french, russian, tv = scan("French", "phone"), scan("Russians", "phone"), scan("Public view", "tv")
    button(laptop, "Close").click()
    assert "#" not in french.url and tv.url.endswith("/tv")

    # The Russian phone's line goes dead without a word, as a sleeping phone's does.
    lines = []
    russian.route_web_socket("**/live", lambda line: lines.append(line.connect_to_server()))
    russian.clock.install()
    russian.reload()
    expect(russian.get_by_role("heading", name="French to act")).to_be_visible()
    lines[-1].on_message(lambda _: None)

    button(region(french, "Still to act"), "Line", exact=False).tap()
    button(french, "Fire muskets", exact=False).tap()
    button(french, "Use my own dice").tap()
    expect(tv.get_by_text("Waiting for French")).to_be_visible()
    expect(region(russian, "Question")).to_be_hidden()
    russian.clock.fast_forward(10_000)
    expect(region(russian, "Question")).to_contain_text("Waiting for French")
    expect(button(russian, "Roll", exact=False)).to_have_count(0)

    # The umpire and the player both answer, and the umpire's request is the slower.
    held = []
    laptop.route("**/answer", lambda request: held.append(request))
    with laptop.expect_request("**/answer"):
        button(laptop, "5 hits").click()
    button(french, "0 hits").tap()
    expect(tv.get_by_role("heading", name="Russians to act")).to_be_visible()
    held[0].continue_()
    expect(laptop.get_by_text("Someone got there first")).to_be_visible()
    assert not any("5 hits" in line["text"] for line in umpire.view()["log"])

    button(laptop, "Dispute").click()
    tap_unit(laptop, served, "line")
    tap_unit(laptop, served, "jaegers")
    button(laptop, "Musket, close range", exact=False).click()
    expect(tv.get_by_alt_text("Verdict: 5.0")).to_be_visible()
    expect(russian.get_by_role("dialog")).to_contain_text("In range by 1.0")

    served.seats.revoke("french")
    expect(french.get_by_text("This device has no seat")).to_be_visible()

    # This closes the listener, which must not leave the others merely reconnecting.
    open_games.put_away(served.id)
    expect(tv.get_by_text("The umpire has put this game away.")).to_be_visible()
