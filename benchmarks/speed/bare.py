"""The least that Playwright needs for the job: known selectors, no evidence, no report. bare.py URL PROBES WORKERS"""

import asyncio
import os
import shutil
import sys
from pathlib import Path

from playwright.async_api import Browser, async_playwright


async def converse(browser: Browser, url: str, number: int, slots: asyncio.Semaphore) -> None:
    async with slots, await browser.new_context() as context:
        page = await context.new_page()
        await page.goto(url)
        await page.click("#launcher")
        await page.fill("#field", f"Where is my order {number}?")
        await page.press("#field", "Enter")
        await page.wait_for_function("() => typing.hidden", polling=50)
        assert f"Order {number} " in await page.locator(".bot").last.inner_text()


async def main(url: str, probes: int, workers: int) -> None:
    async with async_playwright() as playwright:
        has_own = Path(playwright.chromium.executable_path).exists()
        on_path = None if has_own else shutil.which("chromium-headless-shell") or shutil.which("chromium")
        browser = await playwright.chromium.launch(executable_path=os.environ.get("CHATPROOF_BROWSER") or on_path)
        slots = asyncio.Semaphore(workers)
        await asyncio.gather(*(converse(browser, url, number, slots) for number in range(probes)))
        await browser.close()


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1], int(sys.argv[2]), int(sys.argv[3])))
