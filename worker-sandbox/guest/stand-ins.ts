import type { Place } from "../../core/source/source-error.ts";
import { markUnknown } from "../../sdk/unknown.ts";

/** What a stand-in takes the place of. */
export interface Absent {
  name: string;
  /** Goes on from the name: "is not installed". */
  reason: string;
  /** What to do without it, where that is not to pin a result. */
  advice?: string;
}

export class StandInError extends Error {
  override readonly name = "StandInError";
  readonly absent: Absent;

  constructor(absent: Absent) {
    const { name, reason, advice = "Pin the task's result, or use simulate --live." } = absent;
    super(`"${name}" ${reason}, so this cannot run here. ${advice}`);
    this.absent = absent;
  }
}

interface Watcher {
  isInTask(): boolean;
  place(): Place;
}

const CALLS_BACK = /^(?:forEach|each|map|flatMap|filter|reduce|times)$/;
const DECLARES = /\.(?:task|taskGroup|before|after|register)\s*\(|\bnew\s+(?:Dag|TaskHandler)\b/;

/**
 * Values that take the place of what the sandbox lacks. Top-level code may make clients from them and
 * pass them round; if it looks into one, the graph is incomplete. A handler that touches one fails.
 */
export class StandIns {
  /** The imports that got one. */
  readonly imports: { absent: Absent; place: Place }[] = [];
  /** The first place at which top-level code depended on each. */
  readonly dependences = new Map<string, { absent: Absent; place: Place }>();
  /** Kept, since a handler that catches it would return a result that Airflow will never see. */
  failure: StandInError | undefined;
  /** A package that is loading only looks at what its surroundings offer, which decides no graph. */
  packagesLoading = 0;
  readonly #watcher: Watcher;

  constructor(watcher: Watcher) {
    this.#watcher = watcher;
  }

  /** Fails the try, even if the handler catches the error. */
  refuse(error: StandInError): never {
    this.failure ??= error;
    throw this.failure;
  }

  make(absent: Absent, member = ""): () => unknown {
    const touch = (): void => {
      if (this.#watcher.isInTask()) this.refuse(new StandInError(absent));
    };
    const depend = (): void => {
      touch();
      if (this.packagesLoading === 0 && !this.dependences.has(absent.name))
        this.dependences.set(absent.name, { absent, place: this.#watcher.place() });
    };
    const call = (args: unknown[]): object => {
      touch();
      const callbacks = args.filter((arg) => typeof arg === "function");
      const mayDeclare = (fn: object): boolean =>
        CALLS_BACK.test(member) || DECLARES.test(Function.prototype.toString.call(fn));
      if (callbacks.some(mayDeclare)) depend();
      return this.make(absent);
    };
    // A bound function can be called and constructed, and has no fixed property that a proxy must report.
    const standIn = new Proxy(Object.bind(null), {
      apply: (_target, _receiver, args) => call(args),
      construct: (_target, args) => call(args),
      get: (_target, key) => {
        touch();
        if (key === "then") return undefined;
        if (typeof key === "string") return this.make(absent, key);
        depend();
        if (key === Symbol.toPrimitive) return (hint: string) => (hint === "number" ? Number.NaN : "unknown");
        return key === Symbol.iterator ? () => [].values() : undefined;
      },
      set: () => {
        touch();
        return true;
      },
      has: () => {
        depend();
        return false;
      },
      ownKeys: () => {
        depend();
        return [];
      },
    });
    markUnknown(standIn, depend);
    return standIn;
  }
}
