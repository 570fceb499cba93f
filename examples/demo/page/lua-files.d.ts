/** The bundler turns a Lua file into its text. */
declare module "*.lua" {
  const source: string;
  export default source;
}
