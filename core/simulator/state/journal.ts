import { itemsOf, type List } from "./list.ts";

/** Where one key's row is kept, for good, so that moving through time looks nothing up. */
interface Cell<Key = unknown, Row = unknown> {
  readonly key: Key;
  row: Row | undefined;
  /** Its table's cells that hold a row, in no order. While it holds one, it is there at `place`. */
  readonly filled: Cell<Key, Row>[];
  place: number;
}

/**
 * Every write to the simulation's state, in order. Rows are immutable, so undoing writes gives back
 * exactly the earlier state, at the cost of the writes in between and not of the whole state.
 */
export class Journal {
  /** How many writes are in effect. Writing is allowed only when all are. */
  position = 0;
  // Parallel arrays: a large run makes hundreds of thousands of writes.
  readonly #cells: Cell[] = [];
  /** The value that is not in effect: the old one below `position`, the new one from there on. */
  readonly #others: unknown[] = [];

  /** `value` must differ from what the cell holds. */
  write(cell: Cell, value: unknown): void {
    this.#cells.push(cell);
    this.#others.push(value);
    this.#swap(this.position++);
  }

  seek(position: number): void {
    while (this.position > position) this.#swap(--this.position);
    while (this.position < position) this.#swap(this.position++);
  }

  /** Goes back to `position` and forgets what came after. */
  truncate(position: number): void {
    this.seek(position);
    this.#cells.length = this.#others.length = position;
  }

  #swap(index: number): void {
    const cell = this.#cells[index]!;
    const value = this.#others[index];
    if (cell.row === undefined) cell.place = cell.filled.push(cell) - 1;
    else if (value === undefined) {
      const last = cell.filled.pop()!;
      last.place = cell.place;
      if (last !== cell) cell.filled[cell.place] = last;
    }
    this.#others[index] = cell.row;
    cell.row = value;
  }
}

export class Table<Key extends string | number, Row> {
  readonly #cells = new Map<Key, Cell<Key, Row>>();
  readonly #filled: Cell<Key, Row>[] = [];
  readonly #journal: Journal;

  constructor(journal: Journal) {
    this.#journal = journal;
  }

  get size(): number {
    return this.#filled.length;
  }

  get(key: Key): Row | undefined {
    return this.#cells.get(key)?.row;
  }

  set(key: Key, row: Row | undefined): void {
    let cell = this.#cells.get(key);
    if (cell?.row === row) return;
    if (!cell) {
      cell = { key, row: undefined, filled: this.#filled, place: 0 };
      this.#cells.set(key, cell);
    }
    this.#journal.write(cell, row);
  }

  delete(key: Key): void {
    this.set(key, undefined);
  }

  /** Sorted by key, because any other order would depend on how the user had moved through time. */
  entries(): [Key, Row][] {
    return this.#filled.map(({ key, row }): [Key, Row] => [key, row!]).sort(([a], [b]) => (a < b ? -1 : 1));
  }

  values(): Row[] {
    return this.entries().map(([, row]) => row);
  }
}

export class Counts<Key extends string | number> extends Table<Key, number> {
  of(key: Key): number {
    return this.get(key) ?? 0;
  }

  add(key: Key, amount: number): void {
    this.set(key, this.of(key) + amount);
  }
}

/** Rows that each task instance keeps under keys of its own choosing. A write never copies the others. */
export class OwnedRows<Row extends { key: string }> {
  readonly #rows: Table<string, Row>;
  readonly #keys: Table<number, List<string>>;

  constructor(journal: Journal) {
    this.#rows = new Table(journal);
    this.#keys = new Table(journal);
  }

  get(owner: number, key: string): Row | undefined {
    return this.#rows.get(`${owner} ${key}`);
  }

  all(owner: number): Row[] {
    return [...new Set(itemsOf(this.#keys.get(owner)))].flatMap((key) => this.get(owner, key) ?? []);
  }

  set(owner: number, row: Row): void {
    if (!this.get(owner, row.key)) this.#keys.set(owner, { item: row.key, rest: this.#keys.get(owner) });
    this.#rows.set(`${owner} ${row.key}`, row);
  }

  delete(owner: number, key: string): void {
    this.#rows.delete(`${owner} ${key}`);
  }

  clear(owner: number): void {
    for (const key of itemsOf(this.#keys.get(owner))) this.delete(owner, key);
    this.#keys.delete(owner);
  }
}

export class JournaledValue<Value> {
  readonly #table: Table<0, Value>;

  constructor(journal: Journal, initial: Value) {
    this.#table = new Table(journal);
    this.value = initial;
  }

  get value(): Value {
    return this.#table.get(0) as Value;
  }

  set value(value: Value) {
    this.#table.set(0, value);
  }
}
