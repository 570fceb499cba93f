// The build bundles these into this file's output, since a page may load dist/ with no bundler.

export { Inflate, Z_SYNC_FLUSH } from "pako";
