// Fetches Debian's packages without root and without touching the system: apt gets a source list
// and state of its own, and still checks signatures and honours the machine's proxy settings.
import { mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { readTextIfPresent } from "../support/files.js";
import { SetupError } from "../support/messages.js";
import { run } from "../support/programs.js";

const KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg";

function machineSuite(): string {
  const release = readTextIfPresent("/etc/os-release") ?? "";
  const suite = /^VERSION_CODENAME="?(\w+)/m.exec(release)?.[1];
  if (!/^ID="?debian\b/m.test(release) || suite === undefined) {
    throw new SetupError("this machine does not run Debian");
  }
  return suite;
}

/** Picks Debian's own archive from lines of "SUITE COMPONENT URI". */
export function chooseMirror(indexTargets: string, suite: string): string {
  const mirrors = indexTargets
    .split("\n")
    .filter((line) => line.startsWith(`${suite} main `))
    .map((line) => line.slice(line.lastIndexOf(" ") + 1));
  // Other vendors name their suites after Debian's too.
  const mirror = mirrors.find((uri) => /\/debian\/?$/.test(uri)) ?? mirrors[0];
  if (mirror === undefined) {
    throw new SetupError(`apt has no mirror for "${suite} main"`);
  }
  return mirror;
}

async function machineMirror(): Promise<string> {
  const suite = machineSuite();
  const format = "$(RELEASE) $(COMPONENT) $(REPO_URI)";
  const targets = await run("apt-get", ["indextargets", "--no-release-info", "--format", format]);
  return chooseMirror(targets, suite);
}

function privateConfiguration(state: string): string {
  return `
    Dir::Etc::SourceList "${state}/sources.list";
    Dir::Etc::SourceParts "${state}/none";
    Dir::State::Lists "${state}/lists";
    Dir::State::extended_states "${state}/extended_states";
    Dir::Cache "${state}";
    Debug::NoLocking "true";
    Acquire::Languages "none";
    Acquire::Retries "2";
    APT::Update::Error-Mode "any";
    #clear APT::Update::Pre-Invoke;
    #clear APT::Update::Post-Invoke;
    #clear APT::Update::Post-Invoke-Success;
    #clear Acquire::IndexTargets::deb::DEP-11;
  `.replace(/^ +/gm, "");
}

/** Runs one apt-get command in `state`, an unused path, against one suite of the mirror. */
async function privateAptGet(
  state: string,
  index: { type: "deb" | "deb-src"; suite: string },
  command: string[],
): Promise<void> {
  const source = `${index.type} [signed-by=${KEYRING}] ${await machineMirror()} ${index.suite} main`;
  for (const folder of ["lists/partial", "archives/partial", "none"]) {
    mkdirSync(join(state, folder), { recursive: true });
  }
  writeFileSync(join(state, "sources.list"), `${source}\n`);
  writeFileSync(join(state, "apt.conf"), privateConfiguration(state));

  const options = ["--config-file", join(state, "apt.conf"), "--quiet", "--yes"];
  await run("apt-get", [...options, "update"], { cwd: state });
  await run("apt-get", [...options, ...command], { cwd: state });
}

/** Downloads a source package, and hands its upstream tarball to `use`. */
export async function withDebianTarball(
  folder: string,
  { name, suite }: { name: string; suite: string },
  use: (tarball: string) => Promise<void>,
): Promise<void> {
  const state = join(folder, "apt");
  const download = ["source", "--download-only", "--tar-only", name];
  await privateAptGet(state, { type: "deb-src", suite }, download);

  const tarball = readdirSync(state).find((file) => /\.orig\.tar\.\w+$/.test(file));
  if (tarball === undefined) {
    throw new SetupError(`the source package ${name} holds no upstream tarball`);
  }
  await use(join(state, tarball));
  rmSync(state, { recursive: true });
}

/** Unpacks packages, and what the machine lacks of their dependencies, as if `root` were "/". */
export async function unpackDebianPackages(root: string, packages: string[]): Promise<void> {
  const state = join(root, "apt");
  const install = ["install", "--download-only", "--reinstall", "--no-install-recommends"];
  await privateAptGet(state, { type: "deb", suite: machineSuite() }, [...install, ...packages]);

  const archives = join(state, "archives");
  for (const file of readdirSync(archives).filter((name) => name.endsWith(".deb"))) {
    await run("dpkg-deb", ["--extract", join(archives, file), root]);
  }
  rmSync(state, { recursive: true });
}
