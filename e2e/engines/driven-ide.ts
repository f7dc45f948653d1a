import { writeFile } from "node:fs/promises";
import { test as base, expect } from "@playwright/test";
import { Key } from "selenium-webdriver";
import { writeLink } from "../../core/share/link.ts";
import { whyUntested } from "../../scripts/browsers.js";
import { launch } from "./launch.ts";

export const MODIFIER = process.platform === "darwin" ? Key.META : Key.CONTROL;

export const task = (id) => `[data-task-id="${id}"]`;
export const port = (id, name) => `${task(id)} [data-port="${name}"]`;

function watchForFaults() {
  window.faults = [];
  addEventListener("error", ({ message }) => faults.push(message));
  addEventListener("unhandledrejection", ({ reason }) => faults.push(String(reason)));
  addEventListener("securitypolicyviolation", (event) =>
    faults.push(`${event.violatedDirective} ${event.blockedURI}`),
  );
}

/** The IDE in a user's verbs, by real key and mouse events through WebDriver. */
export class DrivenIde {
  constructor(driver) {
    this.driver = driver;
  }

  /** Opens some files by a link to the site. */
  async open(site, files) {
    const link = await writeLink({ name: "Test", files: new Map(Object.entries(files)) });
    await this.driver.get("about:blank");
    await this.driver.get(site + link);
    await this.watch();
    await this.find(".editor .view-line");
  }

  /** From now on, an uncaught error or a breach of the policy in this page or frame fails the test. */
  watch() {
    return this.driver.executeScript(watchForFaults);
  }

  /** Waits for an element, by CSS or by a locator. */
  async find(what) {
    const locator = typeof what === "string" ? { css: what } : what;
    const message = `Looking for ${JSON.stringify(what)}`;
    await expect.poll(() => this.driver.findElements(locator), { message }).not.toHaveLength(0);
    return this.driver.findElement(locator);
  }

  async press(name) {
    await expect(async () =>
      (await this.find({ xpath: `//button[normalize-space()="${name}" or @aria-label="${name}"]` })).click(),
    ).toPass();
  }

  texts(css) {
    return this.driver.executeScript(
      (all) => Array.from(document.querySelectorAll(all), (each) => each.textContent),
      css,
    );
  }

  /** The editor's lines that are in sight. */
  code() {
    return this.driver.executeScript(() =>
      Array.from(document.querySelectorAll(".editor .view-line"))
        .sort((a, b) => a.offsetTop - b.offsetTop)
        .map((line) => line.textContent.replaceAll("\u00a0", " "))
        .join("\n"),
    );
  }

  colourOf(word) {
    return this.driver.executeScript((text) => {
      const span = Array.from(document.querySelectorAll(".view-line span span")).find(
        (each) => each.textContent.trim() === text,
      );
      return span && getComputedStyle(span).color;
    }, word);
  }

  /** Puts the caret at the end of the file. */
  async clickCode() {
    await this.driver
      .actions()
      .move({ origin: await this.find(".editor") })
      .click()
      .perform();
    await this.chord(MODIFIER, Key.END);
  }

  type(...keys) {
    return this.driver
      .actions()
      .sendKeys(...keys)
      .perform();
  }

  chord(...keys) {
    const actions = this.driver.actions();
    for (const key of keys) actions.keyDown(key);
    for (const key of keys.toReversed()) actions.keyUp(key);
    return actions.perform();
  }

  async drag(from, to) {
    const [start, end] = [await this.find(from), await this.find(to)];
    // The pointer would miss a card that is still on its way.
    let before = "";
    await expect
      .poll(
        async () => {
          const last = before;
          before = JSON.stringify([await start.getRect(), await end.getRect()]);
          return before === last;
        },
        { intervals: [300] },
      )
      .toBe(true);
    await this.driver
      .actions()
      .move({ origin: start })
      .press()
      .move({ origin: start, x: 15, y: 5 })
      .move({ origin: end })
      .release()
      .perform();
  }
}

/** Each project is named after its engine. Its tests share a browser, and each serves the site at an origin of its own. */
export const test = base.extend({
  driver: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
    async ({}, use, { project }) => {
      const reason = whyUntested(project.name);
      base.skip(Boolean(reason), reason);
      const driver = await launch(project.name);
      await driver.manage().window().setRect({ width: 1440, height: 960 });
      await use(driver);
      await driver.quit();
    },
    { scope: "worker" },
  ],

  async ide({ driver }, use, info) {
    await use(new DrivenIde(driver));
    if (info.status !== info.expectedStatus)
      await writeFile(info.outputPath("failed.png"), await driver.takeScreenshot(), "base64");
    expect(await driver.executeScript("return window.faults")).toEqual([]);
  },
});
