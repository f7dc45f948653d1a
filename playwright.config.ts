import { defineConfig } from "@playwright/test";
import { findChromium, findEngines } from "./scripts/browsers.js";

// The commands that tests start must not depend on an Airflow that happens to be named.
process.env.DAGWRIGHT_PYTHON = "";

const port = Number(process.env.DAGWRIGHT_TEST_PORT ?? 4317);

export default defineConfig({
  testDir: "e2e",
  snapshotPathTemplate: "e2e/fixtures/{arg}{ext}",
  outputDir: `test-results/${port}`,
  globalSetup: "./e2e/host-site.ts",
  reporter: "list",
  fullyParallel: true,
  forbidOnly: true,
  // A test that needs its second try is listed as flaky.
  retries: 1,
  timeout: 120_000,
  expect: { timeout: 20_000 },
  projects: [
    { name: "ide", testIgnore: "engines/**" },
    ...Object.keys(findEngines()).map((name) => ({
      name,
      testDir: "e2e/engines",
      workers: 1,
      // These browsers draw without a GPU, and each test starts with nothing cached.
      timeout: 240_000,
      expect: { timeout: 90_000, toPass: { timeout: 90_000 } },
    })),
  ],
  use: {
    baseURL: `http://127.0.0.1:${port}/ide/`,
    viewport: { width: 1280, height: 720 },
    permissions: ["clipboard-read", "clipboard-write"],
    screenshot: "only-on-failure",
    actionTimeout: 30_000,
    launchOptions: { executablePath: findChromium() },
  },
});
