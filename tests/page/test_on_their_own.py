"""What lets a child go on with no grown-up beside them."""

from playwright.sync_api import expect


def test_the_end_of_a_game_leads_up_and_down_the_ladder_of_robots(person, server):
    mia = person("Mia")
    mia.host(server.url)
    opponent, resign = mia.page.locator(".side.crab"), ("menu.title", "tool.resign", "yes")
    mia.tap("bot.title", "robot.beginner", *resign)
    expect(mia.button("bot.stronger")).to_be_visible()
    expect(mia.button("bot.gentler")).to_have_count(0)
    mia.tap_quickly(mia.button("bot.stronger"), None)
    expect(opponent).to_contain_text("Robo-Fish")

    # The robot has begun this game, and can still be changed.
    expect(mia.page.locator(".piece")).to_have_count(1)
    mia.tap("menu.title", "bot.title", "robot.hard")
    expect(opponent).to_contain_text("Robo-Octopus")
    mia.sees("turn.mine")
    mia.tap(*resign, "bot.gentler")
    expect(opponent).to_contain_text("Robo-Turtle")
    mia.sees("turn.mine")
