import { readdirSync } from "node:fs";
import { makeShape, SHAPE_NAMES } from "../bench/shapes.ts";
import { ENTRY, shapeToFiles } from "../bench/sources.ts";
import { expect, test } from "./ide.ts";

test.use({ viewport: { width: 1440, height: 900 } });

/** The tasks that are out of sight, or whose names are under 10 px high or stick out of their cards. */
const unreadable = (ide) =>
  ide.canvas.evaluate((canvas) => {
    const holds = (outer, inner) =>
      inner.left >= outer.left &&
      inner.top >= outer.top &&
      inner.right <= outer.right &&
      inner.bottom <= outer.bottom + 1;
    return [...canvas.querySelectorAll("[data-task-id]")].flatMap((card) => {
      const [box, name, text] = [card.getBoundingClientRect(), card.querySelector("b"), new Range()];
      text.selectNodeContents(name);
      const size = (Number.parseFloat(getComputedStyle(name).fontSize) * box.width) / card.offsetWidth;
      const isWhole =
        card.dataset.taskId.endsWith(name.textContent) && holds(box, text.getBoundingClientRect());
      return size >= 10 && isWhole && holds(canvas.getBoundingClientRect(), box) ? [] : card.dataset.taskId;
    });
  });

test("25 tasks of each shape can be read at first sight, and a larger Dag opens on a part", async ({
  ide,
  page,
}) => {
  const paste = async (name, size) => {
    const shape = makeShape(name, size, 1);
    await ide.write(shapeToFiles(shape, "written out", `${name}_${size}`)[ENTRY]);
    await expect(ide.task(shape.tasks[0].id)).toBeAttached();
    await expect(ide.canvas).toHaveAttribute("data-nodes", `${size}`);
  };
  for (const name of SHAPE_NAMES) {
    await paste(name, 25);
    await expect.poll(() => unreadable(ide), name).toEqual([]);
  }

  await paste("layered", 90);
  await expect.poll(async () => 90 - (await unreadable(ide)).length).toBeGreaterThan(10);
  await page.getByRole("button", { name: "Fit the graph" }).click();
  await expect(page.getByRole("img", { name: "Minimap" })).toBeHidden();
  await expect(page.locator("[data-task-id]").last()).toBeInViewport({ ratio: 0.99 });
});

test("the gallery can be read at first sight", async ({ ide, page }) => {
  for (const folder of readdirSync("web/examples").filter((name) => /^\d/.test(name))) {
    await page.goto(`./?example=${folder.replace(/^\d+-/, "")}`);
    await page.locator("[data-task-id]").first().waitFor();
    await expect.poll(() => unreadable(ide), folder).toEqual([]);
    // Its text takes no column, so the code has 60 characters and the graph most of the window.
    await expect(page.getByRole("button", { name: "Play the scenario" })).toBeInViewport();
    expect((await page.locator(".editor").boundingBox()).width).toBeGreaterThan(490);
    expect((await ide.canvas.boundingBox()).width).toBeGreaterThan(860);
  }
});
