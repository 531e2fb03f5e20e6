from playwright.sync_api import expect


def test_an_unknown_address_offers_the_way_home(open_page):
    page = open_page("/nowhere/at/all", "phone")
    expect(page.get_by_role("link", name="Go to the home page")).to_be_visible()
