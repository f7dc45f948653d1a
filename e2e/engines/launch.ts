// Playwright drives only its own builds of Firefox and WebKit, so the installed ones are driven through WebDriver.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { Capabilities, WebDriver } from "selenium-webdriver";
import { Executor, HttpClient } from "selenium-webdriver/http/index.js";
import { DriverService } from "selenium-webdriver/remote/index.js";
import { findEngines } from "../../scripts/browsers.js";

/** Starts a browser with a new profile. `quit` ends its driver too. */
async function start(program, capabilities, env = {}) {
  const service = new DriverService.Builder(program)
    .setLoopback(true)
    .setEnvironment({ ...process.env, ...env })
    .build();
  const executor = new Executor(new HttpClient(await service.start()));
  return WebDriver.createSession(executor, new Capabilities(capabilities), () => service.kill());
}

const LAUNCHERS = {
  Chromium: ({ chromium, chromedriver }) =>
    start(chromedriver, {
      "goog:chromeOptions": {
        binary: chromium,
        args: ["--headless", ...(process.getuid?.() === 0 ? ["--no-sandbox"] : [])],
      },
    }),

  Firefox: ({ firefox, geckodriver }) =>
    start(geckodriver, { "moz:firefoxOptions": { binary: firefox, args: ["-headless"] } }),

  // WebKit has no headless mode. This display ends with its last client.
  async WebKit({ WebKitWebDriver, Xvfb }) {
    const screen = spawn(Xvfb, ["-displayfd", "1", "-screen", "0", "1600x1200x24", "-terminate"]);
    const [number] = await once(screen.stdout, "data");
    return start(
      WebKitWebDriver,
      {},
      { DISPLAY: `:${Number(number)}`, GDK_BACKEND: "x11", WEBKIT_DISABLE_COMPOSITING_MODE: "1" },
    );
  },
};

export const launch = (engine) => LAUNCHERS[engine](findEngines()[engine]);
