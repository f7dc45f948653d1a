import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/**
 * @param {string[]} names
 * @returns {string | undefined}
 */
function onPath(...names) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

/**
 * The browser for tests and benchmarks: `DAGWRIGHT_CHROMIUM`, else one on PATH. Undefined means Playwright's own.
 * @returns {string | undefined}
 */
export function findChromium() {
  return process.env.DAGWRIGHT_CHROMIUM || onPath("chromium", "chromium-browser", "google-chrome");
}

/**
 * What the tests of `e2e/engines` need in each engine, and where it is.
 * @returns {Record<string, Record<string, string | undefined>>}
 */
export function findEngines() {
  return {
    Chromium: { chromium: findChromium(), chromedriver: onPath("chromedriver") },
    Firefox: { firefox: onPath("firefox-esr", "firefox"), geckodriver: onPath("geckodriver") },
    WebKit: { WebKitWebDriver: onPath("WebKitWebDriver"), Xvfb: onPath("Xvfb") },
  };
}

/**
 * @param {string} engine
 * @returns {string | undefined}
 */
export function whyUntested(engine) {
  const missing = Object.entries(findEngines()[engine] ?? {}).flatMap(([name, path]) => (path ? [] : [name]));
  if (missing.length === 0) return undefined;
  return `Not run: the tests of e2e/engines in ${engine}, since PATH has no ${missing.join(" and no ")}.`;
}
