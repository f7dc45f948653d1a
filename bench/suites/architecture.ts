import { withPage } from "../browser.ts";
import { frameTimes, openShape } from "../ide.ts";
import { makeShape } from "../shapes.ts";
import { atMost, median, type Row, type Suite } from "../suite.ts";

export const suite: Suite = {
  name: "architecture",
  async *run({ seed, quick }) {
    const size = quick ? 1_000 : 5_000;
    const input = `dbt, ${size.toLocaleString("en-US")} tasks, filling the window`;
    yield* await withPage(async (page): Promise<Row[]> => {
      await openShape(page, makeShape("dbt", size, seed), "written out");
      const press = (name: string): Promise<void> => page.getByRole("button", { name, exact: true }).click();
      for (const name of ["Runs", "Architecture"]) await page.getByRole("tab", { name }).click();
      await press("Fill the window with the architecture");
      const frames = await frameTimes(page, async () => {
        await press("Run");
        await page.locator("[data-run-state=success]").waitFor({ timeout: 300_000 });
      });
      await press("xcom");
      const steps: number[] = [];
      for (let step = 0; step < 20; step++) {
        const times = await frameTimes(page, async () => {
          await page.keyboard.press("Shift+F7");
          await page.waitForTimeout(200);
        });
        steps.push(Math.max(...times));
      }
      const [frame, back] = [median(frames), median(steps)];
      const slow = frames.sort((a, b) => a - b)[Math.floor(frames.length * 0.95)]!;
      return [
        { measure: "During a run: median frame", input, ours: frame, goal: atMost(20, frame) },
        { measure: "During a run: 95th percentile frame", input, ours: slow },
        { measure: "Previous message: longest frame", input, ours: back, goal: atMost(50, back) },
      ];
    });
  },
};
