import type { Cell, Table } from "./types";

export type Row = Record<string, Cell | undefined>;

export function rowsOf({ columns, rows }: Table): Row[] {
  return rows.map((row) => Object.fromEntries(columns.map((name, i) => [name, row?.[i] ?? null])));
}

/** NaN, which charts leave out, for a cell that is not a number. */
export const numberIn = (row: Row | undefined, column: string): number => {
  const cell = row?.[column];
  return typeof cell === "number" ? cell : NaN;
};
