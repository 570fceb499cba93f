interface ImportMeta {
  /** Vite turns a call into static imports of the files that match. Elsewhere it is missing. */
  glob(patterns: string | string[], options: { eager: true; exhaustive?: true }): unknown;
  /** Its major version, in a bundle of webpack's. */
  readonly webpack?: number;
}
