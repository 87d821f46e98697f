import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { useWidth } from "./canvas";

export interface Column<T> {
  title: string;
  cell: (row: T) => ComponentChildren;
  /** Numbers line up on the right. */
  numeric?: boolean;
}

/** Where its columns do not fit side by side, each row becomes a paragraph of named cells. */
export function DataTable<T>(props: {
  label: string;
  columns: Column<T>[];
  rows: T[];
  isCurrent?: (row: T) => boolean;
  rowKey?: (row: T) => number;
}) {
  const { label, columns, rows, isCurrent, rowKey } = props;
  const classOf = (column: Column<T>) => (column.numeric ? "numeric" : undefined);
  const frame = useRef<HTMLDivElement>(null);
  useWidth(frame);
  useLayoutEffect(() => {
    const element = frame.current;
    element?.removeAttribute("data-folded");
    element?.toggleAttribute("data-folded", element.scrollWidth > element.clientWidth);
  });
  return (
    <div ref={frame} class="table" role="group" aria-label={label}>
      <table>
        <thead>
          <tr>
            {columns.map((column, i) => (
              <th key={i} scope="col" class={classOf(column)}>
                {column.title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={rowKey?.(row) ?? index} aria-current={isCurrent?.(row) || undefined}>
              {columns.map((column, i) => (
                <td key={i} class={classOf(column)} data-title={column.title}>
                  {column.cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
