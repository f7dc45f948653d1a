// Lessons and examples, and the workspaces that they open in.

import { lessons } from "../../lessons/course.ts";
import type { Setup } from "../../lessons/goal.ts";
import type { Lesson } from "../../lessons/lesson.ts";
import { type Example, examples } from "../examples/gallery.ts";

export type Material = Lesson | Example;

export const isLesson = (material: Material): material is Lesson => "goals" in material;

export const variantsOf = (lesson: Lesson): Lesson[] => (lesson.twin ? [lesson, lesson.twin] : [lesson]);

/** The id of its workspace, and the key of its progress. */
export function keyOf(material: Material): string {
  if (!isLesson(material)) return `example:${material.id}`;
  return `lesson:${material.id}${material.isTwin ? ":python" : ""}`;
}

export function materialOf(key: string | undefined): Material | undefined {
  return [...lessons.flatMap(variantsOf), ...examples].find((material) => keyOf(material) === key);
}

export function setupOf(material: Material): Setup {
  if (isLesson(material)) return material.setup;
  const file = [...material.start.keys()].find((path) => path === "main.ts" || path.endsWith(".py"));
  return { dag: material.dagId, file };
}

/** What a query names. Throws if there is no such thing. */
export function materialIn(query: URLSearchParams): Material {
  const kind = query.has("lesson") ? "lesson" : "example";
  const id = query.get(kind)!;
  const found = (query.has("python") && materialOf(`${kind}:${id}:python`)) || materialOf(`${kind}:${id}`);
  if (!found) throw new Error(`There is no ${kind} "${id.slice(0, 80)}". Learn lists those that there are.`);
  return found;
}
