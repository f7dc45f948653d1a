// The built site and the baseline's page in Chromium.

import { readFileSync } from "node:fs";
import { type Browser, chromium, type Page } from "@playwright/test";
import { findChromium } from "../scripts/browsers.js";

/** Runs `work` on a page of a browser of its own, so that nothing is left from an earlier measurement. */
export async function withPage<T>(work: (page: Page, browser: Browser) => Promise<T>): Promise<T> {
  const browser = await chromium.launch({ executablePath: findChromium() });
  try {
    const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
    page.setDefaultTimeout(120_000);
    // tsx names functions through this helper, also those that are sent to the page.
    await page.addInitScript("globalThis.__name = (fn) => fn");
    return await work(page, browser);
  } finally {
    await browser.close();
  }
}

/** The memory that the page's processes have written to, workers and sandbox included, in MB. Linux only. */
export async function tabMemory(browser: Browser): Promise<number> {
  const session = await browser.newBrowserCDPSession();
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  const sizes = processInfo
    .filter(({ type }) => type === "renderer")
    .map(({ id }) =>
      Number(/Private_Dirty:\s+(\d+)/.exec(readFileSync(`/proc/${id}/smaps_rollup`, "utf8"))![1]),
    );
  return sizes.reduce((sum, size) => sum + size, 0) / 1024;
}
