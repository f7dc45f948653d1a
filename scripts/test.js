import { findChromium, findEngines, whyUntested } from "./browsers.js";
import { installPackages, run } from "./setup.js";

installPackages();
if (!findChromium()) run("npx playwright install chromium");
for (const script of ["lint", "types", "test:unit", "build", "test:browser"]) run(`npm run ${script}`);
for (const reason of Object.keys(findEngines()).map(whyUntested)) if (reason) console.log(reason);
