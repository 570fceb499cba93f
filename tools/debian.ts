// Fetches Debian's packages without root and without touching the system: apt gets a source list
// and state of its own, and still checks signatures and honours the machine's proxy settings.
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { readTextIfPresent } from "./files.js";
import { SetupError, run } from "./programs.js";

const KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg";
const DOWNLOADED = /\.(deb|orig\.tar\.\w+)$/;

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

/** Runs an apt-get command against one suite of the mirror, and hands `use` each file it got. */
async function download(
  index: { type: "deb" | "deb-src"; suite: string },
  command: string[],
  use: (file: string) => Promise<unknown>,
): Promise<void> {
  const source = `${index.type} [signed-by=${KEYRING}] ${await machineMirror()} ${index.suite} main`;
  const state = mkdtempSync(join(tmpdir(), "samplepoint-apt-"));
  try {
    for (const folder of ["lists/partial", "archives/partial", "none"]) {
      mkdirSync(join(state, folder), { recursive: true });
    }
    writeFileSync(join(state, "sources.list"), `${source}\n`);
    writeFileSync(join(state, "apt.conf"), privateConfiguration(state));

    const archives = join(state, "archives");
    const options = ["--config-file", join(state, "apt.conf"), "--quiet", "--yes"];
    await run("apt-get", [...options, "update"]);
    await run("apt-get", [...options, "--download-only", ...command], { cwd: archives });
    for (const file of readdirSync(archives).filter((name) => DOWNLOADED.test(name))) {
      await use(join(archives, file));
    }
  } finally {
    rmSync(state, { recursive: true });
  }
}

/** Downloads a source package, and hands its upstream tarball to `use`. */
export function withDebianTarball(
  { name, suite }: { name: string; suite: string },
  use: (tarball: string) => Promise<unknown>,
): Promise<void> {
  return download({ type: "deb-src", suite }, ["source", "--tar-only", name], use);
}

/** Unpacks packages, and what the machine lacks of their dependencies. Returns their "/usr". */
export async function unpackDebianPackages(root: string, packages: string[]): Promise<string> {
  const command = ["install", "--reinstall", "--no-install-recommends", ...packages];
  await download({ type: "deb", suite: machineSuite() }, command, (file) =>
    run("dpkg-deb", ["--extract", file, root]),
  );
  return join(root, "usr");
}
