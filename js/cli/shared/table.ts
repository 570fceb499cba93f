export interface Column<Row> {
  readonly title: string;
  readonly align: "left" | "right";
  readonly cell: (row: Row) => string;
}

/** A line of titles, then a line for each row, with the columns lined up. */
export function formatTable<Row>(columns: readonly Column<Row>[], rows: readonly Row[]): string[] {
  const paddedColumns = columns.map(({ title, align, cell }) => {
    const cells = [title, ...rows.map(cell)];
    const width = cells.reduce((widest, text) => Math.max(widest, text.length), 0);
    return cells.map((text) => (align === "left" ? text.padEnd(width) : text.padStart(width)));
  });
  return Array.from({ length: rows.length + 1 }, (_, index) => {
    const cells = paddedColumns.map((column) => column[index]);
    return cells.join("  ").trimEnd();
  });
}
