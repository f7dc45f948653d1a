import { persist } from "zustand/middleware";
import { createStore } from "zustand/vanilla";
import type { Direction } from "../../core/layout/types.ts";
import { readOnly } from "./store.ts";

export type Theme = "light" | "dark";

interface Preferences {
  /** Null follows the system. */
  theme: Theme | null;
  /** Null follows the shape of each Dag. */
  direction: Direction | null;
  /** Whether cards may give up their details so that a whole Dag can be read. */
  compactCards: boolean;
  minimap: boolean;
  /** Whether the editor wraps long lines. */
  wrap: boolean;
}

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

const store = createStore(
  persist(
    (): Preferences & { isSystemDark: boolean } => ({
      theme: null,
      direction: null,
      compactCards: true,
      minimap: true,
      wrap: false,
      isSystemDark: systemIsDark.matches,
    }),
    {
      name: "dagwright.preferences",
      partialize: ({ isSystemDark: _, ...chosen }) => chosen,
      version: 1,
      // Version 0 stored "LR" whether or not it was chosen.
      migrate(stored) {
        const chosen = stored as Preferences;
        return { ...chosen, direction: chosen.direction === "TB" ? chosen.direction : null };
      },
    },
  ),
);
export const usePreferences = readOnly(store);

/** The theme in force. */
export function themeOf({ theme, isSystemDark } = store.getState()): Theme {
  return theme ?? (isSystemDark ? "dark" : "light");
}

export const useTheme = (): Theme => usePreferences(themeOf);

export function toggleTheme(): void {
  store.setState({ theme: themeOf() === "dark" ? "light" : "dark" });
}

export function chooseDirection(direction: Direction | null): void {
  store.setState({ direction });
}

export function togglePreference(name: "minimap" | "wrap" | "compactCards"): void {
  store.setState((now) => ({ [name]: !now[name] }));
}

function applyTheme(): void {
  document.documentElement.dataset.theme = themeOf();
}

export function startPreferences(): void {
  applyTheme();
  store.subscribe(applyTheme);
  systemIsDark.addEventListener("change", ({ matches }) => store.setState({ isSystemDark: matches }));
}
