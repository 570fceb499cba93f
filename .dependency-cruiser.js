// The layers of js/, as docs/architecture.md describes them. Imports of types count too.

/** A layer may use those before it. */
const LAYERS = ["base", "record", "runtimes", "trace", "analysis", "attach", "listeners", "cli"];

/** What a page may bundle: the library's entry points with all that they use, and the viewer. */
const FOR_PAGES = [
  "^js/(index\\.ts|(base|record|runtimes|trace)/)",
  "^js/analysis/viewer/(page/|page-data\\.ts|format\\.ts)",
  "^js/analysis/(pyroscope/|export/(pprof-message|numbering)\\.ts)",
];
/** The files among those that only Node loads. */
const FOR_NODE = [
  "/node(/|\\.ts$)",
  "^js/runtimes/(table\\.ts|wasi/|[^/]+/command\\.ts|shared/blocking-files\\.ts)",
  "^js/trace/(index|model/(file|paths))\\.ts",
];

/** As a rule a folder uses its subfolders. These use the folder that they are in instead. */
const OUTER_SUBFOLDERS =
  "js/(record/diagnostics/node|runtimes/(lua/wasmoon|quickjs/variant)|analysis/viewer/page)/";

const inPage = { path: FOR_PAGES, pathNot: FOR_NODE };
const dependencyTypesNot = ["type-only", "type-import"];

const rules = [
  ...LAYERS.map((layer, index) => ({
    name: `${layer}-uses-only-earlier-layers`,
    from: { path: `^js/${layer}/` },
    to: { path: "^js/", pathNot: `^js/(${LAYERS.slice(0, index + 1).join("|")})/` },
  })),
  {
    name: "readers-know-nothing-of-recording",
    from: { path: "^js/trace/" },
    to: { path: "^js/(record|runtimes)/" },
  },
  {
    name: "runtimes-know-nothing-of-each-other",
    from: { path: "^js/runtimes/([^/]+)/" },
    to: { path: "^js/runtimes/", pathNot: "^js/runtimes/($1|shared)/" },
  },
  { name: "no-files-use-each-other", from: {}, to: { circular: true } },
  { name: "no-folders-use-each-other", scope: "folder", from: {}, to: { circular: true } },
  {
    name: "no-subfolder-uses-its-folder",
    from: { path: "^(js/.+)/[^/]+/[^/]+$", pathNot: OUTER_SUBFOLDERS },
    to: { path: "^$1/[^/]+$" },
  },
  {
    name: "no-folder-uses-its-outer-subfolder",
    from: { path: "^js/(record/diagnostics|runtimes/(lua|quickjs)|analysis/viewer)/[^/]+$" },
    to: { path: OUTER_SUBFOLDERS },
  },
  {
    name: "pages-import-no-module-of-node",
    from: inPage,
    to: { dependencyTypes: ["core"], dependencyTypesNot },
  },
  {
    name: "pages-import-no-file-for-node",
    from: inPage,
    to: { path: FOR_NODE, dependencyTypesNot },
  },
  {
    name: "the-viewer-imports-only-files-for-pages",
    from: inPage,
    to: { path: "^js/", pathNot: FOR_PAGES, dependencyTypesNot },
  },
];

export default {
  forbidden: rules.map((rule) => ({ ...rule, severity: "error" })),
  options: { doNotFollow: { path: "node_modules" }, tsPreCompilationDeps: true },
};
