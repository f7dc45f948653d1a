// The shown Dag as a picture or a diagram's text.

import { toDot } from "../../../core/export/dot.ts";
import { toMermaid } from "../../../core/export/mermaid.ts";
import type { Picture } from "../../../core/export/picture.ts";
import { scenesToSvg } from "../../../core/export/svg.ts";
import { useRunOverlay } from "../../state/run-overlay.ts";
import { drawnOf, useScene } from "../../state/scene.ts";
import { caughtUp, useGraph } from "../../state/workspace.ts";
import { download, fileName } from "../download.ts";
import { projectFilter } from "./project-filter.ts";

const PNG_SCALE = 2;
/** What every browser's canvas can hold. */
const PNG_MOST = { side: 16_384, pixels: 64_000_000 };
const PNG_LEAST_SCALE = 0.5;

async function toPng(svg: string): Promise<Blob> {
  const image = new Image();
  image.src = URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" }));
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  const { width, height } = image;
  const scale = Math.min(
    PNG_SCALE,
    PNG_MOST.side / Math.max(width, height),
    Math.sqrt(PNG_MOST.pixels / (width * height)),
  );
  if (scale < PNG_LEAST_SCALE)
    throw new Error("The graph is too large to be read in a PNG. Export an SVG, or collapse groups first.");
  const canvas = new OffscreenCanvas(Math.floor(width * scale), Math.floor(height * scale));
  canvas.getContext("2d")!.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}

const svgOf = (picture: Picture): string =>
  scenesToSvg([{ picture, scene: useScene.getState().scene! }], projectFilter());

const FORMATS = {
  svg: svgOf,
  png: (picture: Picture) => toPng(svgOf(picture)),
  mmd: (picture: Picture) => toMermaid([picture], useScene.getState().scene!.direction),
  dot: (picture: Picture) => toDot([picture], useScene.getState().scene!.direction),
};

export type PictureFormat = keyof typeof FORMATS;

export async function exportPicture(format: PictureFormat): Promise<void> {
  await caughtUp();
  const { dag, fault } = useGraph.getState();
  if (!dag || fault) throw new Error(`Fix the code first. ${fault?.message ?? ""}`);
  const states = new Map(Array.from(useRunOverlay.getState().tasks ?? [], ([id, { state }]) => [id, state]));
  download(`${fileName(dag.id)}.${format}`, await FORMATS[format]({ ...drawnOf(dag), id: dag.id, states }));
}
