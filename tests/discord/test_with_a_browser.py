"""One table, played from Discord and from Chromium at once, through a restart of both."""

import asyncio
import re

from playwright.async_api import async_playwright, expect

from tests.browser.conftest import FLAGS, chromium_path
from tests.browser.people import PATIENCE, PHONE
from tests.discord.hall import in_hall
from tests.serving import Serving


async def appears(hall, text):
    async with asyncio.timeout(PATIENCE / 1000):
        while text not in hall.public():
            await asyncio.sleep(0.05)


@in_hall
async def test_each_sees_the_others_moves(hall):
    await hall.start("classic")
    with Serving(hall.db) as server:
        hall.site = server.url
        link = re.search("<(.*)>", (await hall.slash(hall.bo, "link")).content)[1]
        async with async_playwright() as playwright:
            browser = await playwright.chromium.launch(executable_path=chromium_path(), args=FLAGS)
            page = await browser.new_page(viewport=PHONE)
            page.set_default_timeout(PATIENCE)
            await page.goto(link)
            journal = page.get_by_role("region", name="Journal")

            await page.get_by_role("button", name="Roll", exact=True).press("Enter")
            await appears(hall, "Bo is to keep")
            await hall.type(hall.ann, "B2 B3 R3 R5")

            await asyncio.to_thread(server.restart)
            await hall.restart()

            await hall.press(hall.ann, "R3 R5")
            await expect(journal).to_contain_text("8, success; +2 Red", timeout=PATIENCE)
            await page.get_by_label("Narration").fill("The door gives.")
            await page.locator("form.narration button").last.press("Enter")
            await appears(hall, "**Bo:** The door gives.")
            await browser.close()
    assert hall.public().count("Bo rolls") == 1
