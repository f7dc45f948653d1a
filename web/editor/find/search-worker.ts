import { expose } from "comlink";
import type { FileChange } from "../../../core/share/sync.ts";
import { type Found, type Query, search } from "./search.ts";

const texts = new Map<string, string>();

const searcher = {
  take(changes: FileChange[]): void {
    for (const { path, text } of changes) {
      if (text === undefined) texts.delete(path);
      else texts.set(path, text);
    }
  },
  search: (query: Query): Found => search(texts, query),
};

export type Searcher = typeof searcher;

expose(searcher);
