// The bundler turns these files into their text.

declare module "*.lua" {
  const source: string;
  export default source;
}

declare module "*.html" {
  const source: string;
  export default source;
}
