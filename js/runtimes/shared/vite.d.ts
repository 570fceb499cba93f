interface ImportMeta {
  /** Vite turns a call into static imports of the files that match. Elsewhere it is missing. */
  glob(patterns: string | string[], options: { eager: true; exhaustive?: true }): unknown;
}
