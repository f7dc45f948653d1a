import type { Scene } from "../../core/scene/scene.ts";

const MOST_ANIMATED = 80;

export const canEase = (scene: Scene): boolean => scene.nodes.length <= MOST_ANIMATED;

/** What is typed shows at once: easing would restyle every card in each frame, and hold up the next key. */
export const isTyping = (): boolean => Boolean(document.activeElement?.closest(".editor"));
