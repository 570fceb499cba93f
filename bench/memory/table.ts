export function printRow(...cells: (string | number)[]): void {
  console.log(cells.map((cell) => String(cell).padStart(12)).join(""));
}

export function mebibytes(bytes: number): string {
  return (bytes / 2 ** 20).toFixed(2);
}
