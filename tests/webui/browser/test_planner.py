from playwright.sync_api import expect


def test_the_planner_starts_with_a_phone_at_the_tables_side(open_page):
    page = open_page("/planner")
    expect(page.get_by_text("32 in back from the long edge")).to_be_visible()
    page.get_by_label("Tripod or shelf").fill("50")
    expect(page.get_by_role("alert")).to_contain_text("Raise it")
    page.get_by_role("tab", name="Over the table").click()
    expect(page.get_by_label("Ceiling")).to_have_value("108")
    expect(page.get_by_text("Hang a camera over each dot")).to_be_visible()


def test_a_plan_for_the_side_carries_its_flags_into_the_set_up(open_page):
    page = open_page("/planner")
    page.get_by_role("link", name="Set up a game with it").click()
    page.locator(".card", has_text="Retreat").get_by_role("button", name="Ready scenario").click()
    page.get_by_role("navigation").get_by_role("link", name="Print").click()
    expect(page.get_by_role("switch", name="Slim flags in place of labels")).to_be_checked()
