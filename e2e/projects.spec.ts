import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { readZip, writeZip } from "../web/projects/zip.ts";
import { dagFile, expect, Ide, test } from "./ide.ts";
import {
  answer,
  asSavedOnWindows,
  button,
  downloaded,
  fixture,
  savedState,
  task,
  typeAtEnd,
  upload,
} from "./projects.ts";

/** Keeps every other write to the files waiting, as a slow disk would, until `releaseStorage()` in that page. */
function holdStorage(page) {
  return page.evaluate(
    () =>
      new Promise((held) => {
        indexedDB.open("dagwright").onsuccess = ({ target }) => {
          const files = target.result.transaction("files", "readwrite").objectStore("files");
          let released = false;
          globalThis.releaseStorage = () => (released = true);
          const spin = () => {
            held();
            if (!released) files.count().onsuccess = spin;
          };
          files.count().onsuccess = spin;
        };
      }),
  );
}

test("an opened file keeps its bytes, its last keystroke, and the work that was there", async ({
  ide,
  page,
}) => {
  await expect(ide.task("orders")).toBeVisible();
  await ide.write(dagFile(task("mine")));
  const text = asSavedOnWindows(dagFile(task("theirs")));
  await upload(page, { "daily-sales.ts": text });
  await expect(ide.task("theirs")).toBeVisible();
  await holdStorage(page);
  await typeAtEnd(ide, "// é");
  await page.reload();
  await expect(ide.editor).toContainText("// é");
  expect(await downloaded(page, () => ide.command("Download this file"))).toEqual(Buffer.from(`${text}// é`));

  await upload(page, { "latin.ts": [0x2f, 0x2f, 0xe9] });
  await expect(ide.toast).toContainText("latin.ts is not UTF-8");
  await upload(page, { "cut.zip": "PK\u0003\u0004 and no more" });
  await expect(ide.toast).toContainText("cut.zip is damaged");
  await expect(ide.task("theirs")).toBeVisible();

  await ide.command("Workspaces");
  await page.getByRole("button", { name: /^Daily sales/ }).click();
  await expect(ide.task("mine")).toBeVisible();
});

test("a zip opens as a tree whose files can be added, renamed, deleted and downloaded", async ({
  ide,
  page,
}) => {
  const main = asSavedOnWindows(dagFile(task("a")));
  const zip = await writeZip(
    "repo",
    new Map([
      ["dags/main.ts", main],
      ["<b>x.md", "# x"],
      ["logo.png", "\0"],
      ["node_modules/x/index.js", ""],
    ]),
  );
  await upload(page, { "repo.zip": await zip.arrayBuffer() });
  await expect(ide.task("a")).toBeVisible();
  await expect(ide.toast).toContainText("logo.png is a binary file");
  const tree = page.getByRole("list", { name: "Files" });
  await expect(tree.getByRole("listitem")).toHaveText(["dags", "main.ts", "<b>x.md"]);

  await ide.command("New file");
  await answer(page, "dags/MAIN.ts");
  await expect(page.getByRole("dialog")).toContainText("There is already dags/main.ts");
  await answer(page, "dags/empty.ts");
  await button(tree, "dags").press("F2");
  await answer(page, "flows");
  await button(tree, "<b>x.md").press("Delete");

  const dataTransfer = await page.evaluateHandle(() => {
    const data = new DataTransfer();
    data.items.add(new File(["export {};"], "flows"));
    return data;
  });
  await tree.dispatchEvent("drop", { dataTransfer });
  await expect(tree.getByRole("listitem")).toHaveText(["flows", "empty.ts", "main.ts", "flows-2"]);
  const entries = await readZip("", new Blob([await downloaded(page, () => ide.command("Download all"))]));
  const held = await Promise.all(
    entries.map(async ({ path, bytes }) => [path, Buffer.from(await bytes()).toString()]),
  );
  expect(Object.fromEntries(held)).toEqual({
    "logo.png": "\0",
    "flows/main.ts": main,
    "flows/empty.ts": "",
    "flows-2": "export {};",
  });

  await ide.canvas.dispatchEvent("drop", { dataTransfer });
  await expect(button(page, "Project: flows")).toBeVisible();
});

test("a dropped folder opens, and its imports follow a renamed file until Undo", async ({
  ide,
  page,
}, info) => {
  const folder = info.outputPath("shop");
  mkdirSync(join(folder, "lib"), { recursive: true });
  writeFileSync(join(folder, "lib/ids.ts"), 'export const id = "from_lib";\n');
  const main = `import { id } from "./lib/ids.js";\n${dagFile("dag.task(id, async () => 1)();")}`;
  writeFileSync(join(folder, "main.ts"), main);
  // A folder cannot be put into a DataTransfer from the page.
  const browser = await page.context().newCDPSession(page);
  const data = { items: [], files: [folder], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"])
    await browser.send("Input.dispatchDragEvent", { type, x: 900, y: 200, data });
  await expect(button(page, "Project: shop")).toBeVisible();
  await expect(ide.task("from_lib")).toBeVisible();

  await button(page.getByRole("list", { name: "Files" }), "lib").press("F2");
  await answer(page, "shared");
  await expect(ide.editor).toContainText("./shared/ids.js");
  expect(await ide.text()).toBe(main.replace("./lib/", "./shared/"));
  await ide.command("Undo");
  await expect(page.getByRole("list", { name: "Files" })).toContainText("lib");
  await expect(ide.task("from_lib")).toBeVisible();
});

test("two tabs follow each other, and neither overwrites the other", async ({ ide, page, context }) => {
  await ide.write(dagFile(task("one")));
  const other = new Ide(await context.newPage());
  await other.open();
  await typeAtEnd(other, "// shared");
  await expect(ide.editor).toContainText("// shared");

  await holdStorage(page);
  const tabs = [
    { ide, text: "// shared first" },
    { ide: other, text: "// shared second" },
  ];
  for (const tab of tabs) await typeAtEnd(tab.ide, tab.text.replace("// shared", ""));
  await page.evaluate(() => releaseStorage());
  // Either save may land first, since a tab may have had a read waiting ahead of its own.
  const states = () => Promise.all(tabs.map((tab) => savedState(tab.ide.page).innerText()));
  await expect.poll(async () => (await states()).sort()).toEqual(["Conflict", "Saved"]);
  const [winner, loser] = (await states())[0] === "Conflict" ? tabs.toReversed() : tabs;
  await loser.ide.page.reload();
  await savedState(loser.ide.page).getByText("Conflict").click();
  await expect(loser.ide.page.getByRole("dialog")).toContainText(`-${winner.text}+${loser.text}`);
  await expect(winner.ide.editor).toContainText(winner.text);
  await button(loser.ide.page, "Keep mine").click();
  await expect(winner.ide.editor).toContainText(loser.text);

  await loser.ide.command("Earlier versions");
  await button(loser.ide.page.getByRole("listitem").filter({ hasText: "Their side" }), "Restore").click();
  await expect(winner.ide.editor).toContainText(winner.text);

  await ide.command("Rename the workspace");
  await answer(page, "Renamed");
  await expect(other.page.locator(".project-name")).toHaveText("Renamed");
});

test("with storage full or blocked, the page works and says that nothing is saved", async ({ ide, page }) => {
  await expect(savedState(page)).toHaveText("Saved");
  await page.evaluate(() => {
    const { put } = IDBObjectStore.prototype;
    globalThis.makeRoom = () => (IDBObjectStore.prototype.put = put);
    IDBObjectStore.prototype.put = () => {
      throw new DOMException("", "QuotaExceededError");
    };
  });
  await ide.write(dagFile(task("kept")));
  await expect(ide.toast).toContainText("storage is full");
  await ide.command("New project");
  await expect(page.getByRole("dialog")).toContainText("has unsaved changes");
  await button(page, "Cancel").click();
  await savedState(page).click();
  // The click tries to save first, and opens the dialog only if that fails.
  await expect(button(page, "Try again")).toBeVisible();
  await page.evaluate(() => makeRoom());
  await button(page, "Try again").click();
  await expect(savedState(page)).toHaveText("Saved");

  await page.addInitScript(() => {
    for (const name of ["indexedDB", "localStorage", "sessionStorage"]) {
      Object.defineProperty(globalThis, name, {
        get() {
          throw new DOMException("Access is denied.", "SecurityError");
        },
      });
    }
  });
  await page.reload();
  await expect(ide.task("orders")).toBeVisible();
  await expect(savedState(page)).toHaveText("Not saved");
  await upload(page, { "x.ts": dagFile(task("opened")) });
  await expect(ide.task("opened")).toBeVisible();
});

test("a workspace of format 1 opens, and is compared with its earlier version", async ({ page }) => {
  await page.goto("icon.svg");
  await page.evaluate(
    (stores) =>
      new Promise((stored) => {
        const request = indexedDB.open("dagwright", 1);
        request.onupgradeneeded = () => {
          for (const [name, { keyPath, records }] of Object.entries(stores)) {
            const store = request.result.createObjectStore(name, { keyPath });
            for (const record of records) store.put(record);
          }
        };
        request.onsuccess = () => stored(request.result.close());
      }),
    JSON.parse(fixture("workspace-format-1.json")),
  );
  const ide = new Ide(page);
  await ide.open();
  await expect(ide.editor).toContainText('last = "second"');
  await ide.command("Compare with a version");
  await button(page, "Compare").click();
  await expect(ide.task("older")).toHaveClass(/removed/);
  await expect(ide.task("second")).toHaveClass(/added/);
  await button(page, "Stop comparing").click();
  await expect(ide.task("older")).toBeHidden();
  await button(page, "Run").click();
  await expect(ide.task("second")).toHaveAttribute("data-state", "upstream_failed");
});

test("a folder opens, and stays whole when its tab dies during saves", async ({ ide, page, context }, {
  outputDir,
}) => {
  mkdirSync(`${outputDir}/repo/lib`, { recursive: true });
  writeFileSync(
    `${outputDir}/repo/main.ts`,
    `import { id } from "./lib/id.js";\n${dagFile("dag.task(id, async () => {})();")}`,
  );
  writeFileSync(`${outputDir}/repo/lib/id.ts`, 'export const id = "whole";');
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), ide.command("Open a folder")]);
  await chooser.setFiles(`${outputDir}/repo`);
  await expect(ide.task("whole")).toBeVisible();
  await typeAtEnd(ide, "// saved");
  await expect(savedState(page)).toHaveText("Saved");
  await holdStorage(page);
  await page.keyboard.type(" and under way");
  const session = await context.newCDPSession(page);
  await Promise.all([page.waitForEvent("crash"), void session.send("Page.crash").catch(() => {})]);

  const next = new Ide(await context.newPage());
  await next.open();
  await expect(next.editor).toContainText(/serve\(\);\/\/\ssaved$/);
  await expect(next.editor).toContainText("./lib/id.js");
});

test("a toast's Undo takes back its edit and keeps the typing after it", async ({ ide }) => {
  await ide.write(dagFile(`${task("a")}\n${task("b")}`));
  await ide.drag(ide.port("a", "before"), ide.port("b", "after"));
  await expect(ide.editor).toContainText("a.before(b)");
  await typeAtEnd(ide, "//x");
  await button(ide.toast, "Undo").click();
  await expect(ide.editor).not.toContainText("a.before(b)");
  await expect(ide.editor).toContainText("//x");
});

test("a folder's binary files stay listed for its code", async ({ ide, page }, { outputDir }) => {
  mkdirSync(`${outputDir}/repo/dist`, { recursive: true });
  writeFileSync(
    `${outputDir}/repo/main.ts`,
    `import { readdirSync } from "node:fs";\n${dagFile('for (const id of readdirSync("dist")) dag.task(id, async () => {})();')}`,
  );
  writeFileSync(`${outputDir}/repo/dist/weights`, "\0");
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), ide.command("Open a folder")]);
  await chooser.setFiles(`${outputDir}/repo`);
  await expect(ide.task("weights")).toBeVisible();
  await expect(ide.toast).toContainText("One file was left out.");
  await page.reload();
  await expect(ide.task("weights")).toBeVisible();
});
