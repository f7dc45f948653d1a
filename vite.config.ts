import { readFileSync } from "node:fs";
import react from "@vitejs/plugin-react";
import { defineConfig, type UserConfig } from "vite";
import { classicWorkers } from "./scripts/classic-workers.ts";
import { oneTypesWorker } from "./scripts/one-types-worker.ts";

const site: UserConfig = {
  base: "./",
  plugins: [react(), classicWorkers(), oneTypesWorker()],
  worker: {
    // The package does not say so itself, and the sandbox's one script needs only its parser.
    rolldownOptions: {
      treeshake: { moduleSideEffects: [{ test: /node_modules[\\/]yaml[\\/]/, sideEffects: false }] },
    },
  },
  build: {
    outDir: "dist/site",
    target: "es2023",
    chunkSizeWarningLimit: 8_000,
    reportCompressedSize: false,
    rolldownOptions: {
      // Pyodide's one build holds code for Node too, which a browser never reaches.
      onLog: (level, log, report) =>
        /node_modules[\\/]pyodide/.test(`${log.id} ${log.message}`) || report(level, log),
    },
  },
};

const command: UserConfig = {
  publicDir: false,
  plugins: [
    {
      name: "library-types",
      buildStart() {
        this.emitFile({
          type: "asset",
          fileName: "library.d.ts",
          source: readFileSync("cli/library/api.d.ts"),
        });
      },
    },
  ],
  // One bundle starts faster than a tree of packages, and installs with none of them.
  ssr: { noExternal: true, external: ["pyodide"] },
  build: {
    ssr: true,
    emitAssets: true,
    outDir: "dist/cli",
    target: "node20",
    rolldownOptions: {
      input: {
        dagwright: "cli/main.ts",
        library: "cli/library/library.ts",
        "graph-worker": "worker-sandbox/node/graph-worker.ts",
        "task-worker": "worker-sandbox/node/task-worker.ts",
        "python-worker": "worker-sandbox/python/node-worker.ts",
        "own-python-worker": "worker-sandbox/own-python/worker.ts",
        "live-task": "worker-sandbox/live/live-task.ts",
      },
      // Side by side, so that any chunk finds the workers.
      output: { chunkFileNames: "[name]-[hash].js" },
    },
  },
};

export default defineConfig(({ mode }) => (mode === "cli" ? command : site));
