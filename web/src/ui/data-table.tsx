import type { ComponentChildren } from "preact";

export interface Column<T> {
  title: string;
  cell: (row: T) => ComponentChildren;
  /** Numbers line up on the right. */
  numeric?: boolean;
}

export function DataTable<T>(props: {
  label: string;
  columns: Column<T>[];
  rows: T[];
  isCurrent?: (row: T) => boolean;
  rowKey?: (row: T) => number;
}) {
  const { label, columns, rows, isCurrent, rowKey } = props;
  const classOf = (column: Column<T>) => (column.numeric ? "numeric" : undefined);
  return (
    <div class="scroll" tabIndex={0} role="group" aria-label={label}>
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
                <td key={i} class={classOf(column)}>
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
