// Playwright drives only its own build of Firefox, so this one is just pointed at a page.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { findFirefox, skipUnless } from "../../support/requirements.js";
import { PATIENCE_MS } from "./chromium.js";

const executablePath = findFirefox();

export const inFirefox = { skip: skipUnless(executablePath, "Firefox"), timeout: PATIENCE_MS };

/** A new profile calls home. With no name lookups and no proxy, it reaches only this machine. */
const PREFERENCES = `
user_pref("network.dns.disabled", true);
user_pref("network.proxy.type", 0);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
user_pref("dom.max_script_run_time", 0);
`;

/** Shows the page until the test ends. The promise is rejected if Firefox quits before that. */
export async function openInFirefox(t, url) {
  const profile = mkdtempSync(join(tmpdir(), "samplepoint-firefox-"));
  writeFileSync(join(profile, "user.js"), PREFERENCES);
  const firefox = spawn(executablePath, ["--headless", "--no-remote", "--profile", profile, url], {
    env: { ...process.env, HOME: profile },
    stdio: ["ignore", "ignore", "pipe"],
  });
  const errors = firefox.stderr.toArray();
  const closed = once(firefox, "close");
  t.after(async () => {
    firefox.kill();
    await closed;
    rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
  });

  await closed;
  throw new Error(`Firefox quit: ${(await errors).join("")}`);
}
