import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer, type Server, type Socket } from "node:net";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { readDotenv } from "../../core/project/dotenv.ts";
import type { LogLine } from "../../core/runs/source.ts";
import type { RuntimeFrame, SupervisorFrame } from "../../sdk/runtime/messages.ts";
import { toWireValue } from "../../sdk/runtime/wire-value.ts";
import { cutMessage } from "../guest/log-limit.ts";
import { diskFiles } from "../node/disk-files.ts";
import { readFrames, writeFrame } from "./frames.ts";
import { readLogLine } from "./live-log.ts";
import { LiveProcess, type Signal, type StartCommand } from "./live-process.ts";

const STARTUP_TIMEOUT_S = 60;
/** Requests that are the supervisor's own affair, and change nothing in a simulation. */
const ACKNOWLEDGED = ["SetExecutionTimeout", "MaskSecret"];

/** A try of a TypeScript handler, on two loopback sockets. */
export class NodeProcess extends LiveProcess {
  readonly #root: string;
  readonly #program: string[];
  readonly #servers: Server[] = [];
  #child: ChildProcess | undefined;
  #comm: Socket | undefined;
  /** The best account so far of why it may end with no terminal message. */
  #fault: string | undefined;

  /** `program` is what Node is given ahead of the entry file. */
  constructor(root: string, program: string[]) {
    super();
    this.#root = root;
    this.#program = program;
  }

  protected async launch({ entry, env, startup }: StartCommand): Promise<void> {
    const comm = await this.#listen((socket) => void this.#converse(socket, startup));
    const logs = await this.#listen((socket) => this.#readLines(socket, readLogLine));
    const child = spawn(process.execPath, [...this.#program, entry, `--comm=${comm}`, `--logs=${logs}`], {
      cwd: this.#root,
      env: { ...readDotenv(diskFiles(this.#root)), ...process.env, ...env },
      stdio: ["ignore", "pipe", "pipe", "pipe"],
    });
    this.#child = child;
    this.#readLines(child.stdout!, (message) => ({ level: "info", logger: "task.stdout", message }));
    this.#readLines(child.stderr!, (message) => {
      if (/^\w*Error\b/.test(message)) this.#fault = cutMessage(message);
      return { level: "error", logger: "task.stderr", message };
    });
    this.#eachLine(child.stdio[3] as Readable, (text) => {
      // A process that is killed may leave half a line.
      try {
        this.heard({ type: "http", ...JSON.parse(text) });
      } catch {}
    });
    child.on("error", ({ message }) => this.ended(1, message));
    child.on("close", (code, signal) =>
      this.ended(code ?? 1, this.#fault ?? (signal ? `it was ended by ${signal}` : undefined)),
    );
    await this.until(() => this.#comm !== undefined, STARTUP_TIMEOUT_S * 1000);
    if (!this.#comm) this.kill(`it did not serve its bundle within ${STARTUP_TIMEOUT_S} s`);
  }

  protected reply(frame: SupervisorFrame): void {
    writeFrame(this.#comm!, frame);
  }

  protected signal(signal: Signal): void {
    this.#child?.kill(signal);
    if (signal === "SIGKILL") this.#comm?.destroy();
  }

  protected override ended(code: number, reason: string | undefined): void {
    for (const server of this.#servers) server.close();
    super.ended(code, reason ?? (this.#comm ? undefined : "it ended before it served a bundle"));
  }

  /** Takes one connection on a loopback port, whose address it returns. */
  async #listen(accept: (socket: Socket) => void): Promise<string> {
    const server = createServer({ noDelay: true }, (socket) => {
      server.close();
      // A process that dies resets its sockets, and its exit tells of that.
      accept(socket.on("error", () => {}));
    });
    this.#servers.push(server);
    await once(server.listen(0, "127.0.0.1"), "listening");
    return `127.0.0.1:${(server.address() as AddressInfo).port}`;
  }

  #readLines(input: Readable, read: (text: string) => LogLine): void {
    this.#eachLine(input, (text) => this.heardLine(read(text)));
  }

  #eachLine(input: Readable, hear: (text: string) => void): void {
    const lines = createInterface({ input, crlfDelay: Number.POSITIVE_INFINITY });
    lines.on("error", () => {});
    lines.on("line", hear);
  }

  async #converse(socket: Socket, startup: SupervisorFrame): Promise<void> {
    this.#comm = socket;
    writeFrame(socket, startup);
    this.heard({ type: "step", step: 2 });
    try {
      for await (const sent of readFrames(socket)) {
        const frame = toWireValue(sent, () => {}) as RuntimeFrame;
        if (frame.length === 2 && ACKNOWLEDGED.includes(frame[1].type))
          writeFrame(socket, [frame[0], null, null]);
        else this.heardFrame(frame);
      }
    } catch (error) {
      if (!(error as NodeJS.ErrnoException).code)
        this.kill(`it sent a message that Airflow could not read (${(error as Error).message})`);
    }
  }
}
