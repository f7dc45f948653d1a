// The rules of structure that docs/architecture.md states.

import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { parse } from "@babel/parser";
import { traverseFast } from "@babel/types";
import { expect, test } from "vitest";
import { forEachChild } from "./source/walk.ts";

/** Lowest first. */
const ORDERS = {
  core: "source project graph code mentions layout scene runs simulator edits types share export diff checks python deploy deployed workspace",
  web: "ui state commands editor canvas inspector recipes run architecture examples overview projects learn app",
};

/** Where a page or a worker begins. */
const ENTRIES = [
  "web/app/main.tsx",
  "web/editor/types-worker.ts",
  "web/editor/find/search-worker.ts",
  "web/editor/format/prettier-worker.ts",
  "web/editor/format/ruff-worker.ts",
];

const ROOT = new URL("..", import.meta.url);
const NOT_SOURCE = /\.test\.ts$|\/(?:testing|fixtures)\/|^web\/examples\/[^/]+\//;

const parsed = (text, jsx = false) =>
  parse(text, {
    sourceType: "module",
    plugins: jsx ? ["typescript", "jsx"] : ["typescript"],
    createImportExpressions: true,
  }).program;

function modulesOf(top) {
  return readdirSync(new URL(top, ROOT), { recursive: true })
    .map((path) => `${top}/${path.replaceAll("\\", "/")}`)
    .filter((path) => /\.tsx?$/.test(path) && !NOT_SOURCE.test(path))
    .map((path) => ({
      path,
      program: parsed(readFileSync(new URL(path, ROOT), "utf8"), path.endsWith("x")),
    }));
}

const MODULES = { core: modulesOf("core"), web: modulesOf("web") };

/** Dynamic ones too. */
function importsOf(program) {
  const found = [];
  traverseFast(program, ({ type, source, importKind, exportKind }) => {
    if (source?.value?.startsWith("."))
      found.push({
        specifier: source.value,
        isType: (importKind ?? exportKind) === "type",
        isDynamic: type === "ImportExpression",
      });
  });
  return found;
}

const targetOf = (path, { specifier }) => posix.join(posix.dirname(path), specifier);

/** The names of the functions and methods that are called as a module loads. */
function callsIn(node) {
  if (/Function|Method|ClassBody/.test(node.type)) return [];
  const names = node.type === "CallExpression" ? [node.callee.name ?? node.callee.property?.name ?? ""] : [];
  forEachChild(node, (child) => names.push(...callsIn(child)));
  return names;
}

const ACTING = /^(?:subscribe|addEventListener|onChange|onProjectOpened|(?:set|start|register)[A-Z]\w*)$/;

const actsOnImport = ({ body }) =>
  body.some(
    (statement) =>
      !statement.type.endsWith("Declaration") || callsIn(statement).some((name) => ACTING.test(name)),
  );

const exportsWritableStore = ({ body }) =>
  body.some(
    (statement) =>
      statement.type.startsWith("Export") &&
      callsIn(statement).some((name) => /^create(?:Store)?$/.test(name)),
  );

test.each(["core", "web"])("each folder of %s imports only from those below it", (top) => {
  const rankOf = (path) =>
    path.startsWith(`${top}/`) ? ORDERS[top].split(" ").indexOf(path.split("/")[1]) : -1;
  const imports = MODULES[top].flatMap(({ path, program }) =>
    importsOf(program)
      // In core, types may come from anywhere.
      .filter(({ isType }) => !isType || top !== "core")
      .map((each) => [path, targetOf(path, each)]),
  );
  const unranked = MODULES[top]
    .map(({ path }) => path)
    .filter((path) => path.split("/").length > 2 && rankOf(path) < 0);
  expect(unranked).toEqual([]);
  expect(imports.length).toBeGreaterThan(100);
  const upward = imports.filter(([from, to]) => rankOf(to) > rankOf(from));
  expect(upward).toEqual([]);
});

const PROGRAMS = new Map(
  [...modulesOf("sdk"), ...MODULES.core, ...MODULES.web].map(({ path, program }) => [path, program]),
);

/** The files, and all of ours that loading them loads. */
function loadedBy(paths) {
  const loaded = new Set(paths);
  for (const path of loaded) {
    for (const each of importsOf(PROGRAMS.get(path)))
      if (!each.isType && !each.isDynamic && !targetOf(path, each).endsWith(".json"))
        loaded.add(targetOf(path, each));
  }
  return [...loaded];
}

const importsFrom = (path, pattern) =>
  PROGRAMS.get(path).body.filter(({ source }) => pattern.test(source?.value));
const loadsBabel = (path) => importsFrom(path, /^@babel/).some(({ importKind }) => importKind !== "type");

test("of the edit engine, only the TypeScript writer knows Babel", () => {
  const others = [...PROGRAMS.keys()].filter((path) =>
    /^core\/(?:python\/)?edits\/(?!typescript\/)/.test(path),
  );
  expect(others).toEqual(expect.arrayContaining(["core/edits/plan.ts", "core/python/edits/writer.ts"]));
  expect(others.filter((path) => importsFrom(path, /^@babel|\/typescript\//).length > 0)).toEqual([]);
  expect(loadedBy(others).filter(loadsBabel)).toEqual([]);
  expect(loadedBy(["core/edits/typescript/writer.ts"]).some(loadsBabel)).toBe(true);
});

test("a menu can ask what a Dag takes without loading the planner", () => {
  expect(loadedBy(["core/edits/support.ts"])).toEqual(["core/edits/support.ts", "core/graph/language.ts"]);
});

test("web reaches the simulator only through its public modules", () => {
  const reached = MODULES.web
    .flatMap(({ path, program }) => importsOf(program).map((each) => targetOf(path, each)))
    .filter((path) => path.startsWith("core/simulator/"));
  expect(new Set(reached.map(posix.dirname))).toEqual(new Set(["core/simulator/public"]));
});

test("the simulator loads with the player, and not with the page or its panels", () => {
  const loadsSimulator = (entry) => loadedBy([entry]).includes("core/simulator/step.ts");
  const entries = ["web/run/page-player.ts", "web/app/main.tsx", "web/app/parts.tsx"];
  expect(entries.map(loadsSimulator)).toEqual([true, false, false]);
});

test("nothing in web acts when it is imported", () => {
  const acting = MODULES.web.filter(({ path, program }) => !ENTRIES.includes(path) && actsOnImport(program));
  expect(acting.map(({ path }) => path)).toEqual([]);
});

test("nothing in web exports a store that others could write", () => {
  const exporting = MODULES.web.filter(({ program }) => exportsWritableStore(program));
  expect(exporting.map(({ path }) => path)).toEqual([]);
});

test("these rules see each way to break them", () => {
  expect(importsOf(parsed('export * from "./a"; const load = () => import("./b");'))).toHaveLength(2);
  const acts = [
    "draw();",
    "const stop = store.subscribe(draw);",
    "export const start = () => store.subscribe(draw);",
  ];
  expect(acts.map((text) => actsOnImport(parsed(text)))).toEqual([true, true, false]);
  const stores = ["export const use = create<A>()(persist(a));", "export const use = readOnly(store);"];
  expect(stores.map((text) => exportsWritableStore(parsed(text)))).toEqual([true, false]);
});
