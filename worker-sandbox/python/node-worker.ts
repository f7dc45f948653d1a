import { exposeToCommand } from "../node/expose.ts";
import { createPythonGuest } from "./guest.ts";
import { Interpreter } from "./interpreter.ts";
import { snapshotOnDisk } from "./node-snapshot.ts";

// Once built, this file names its chunks by their hashes, so its text stands for the whole build.
const load = (): Promise<Interpreter> => Interpreter.load(snapshotOnDisk(new URL(import.meta.url)));

exposeToCommand((disk) => createPythonGuest(load, disk));
