// Playwright drives only its own build of Firefox, so this one is pointed at a page, or is driven
// by WebDriver BiDi.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { on, once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import WebSocket from "ws";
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

/** What a new profile would start beside the page, and which costs more than most pages do. */
const NO_EXTRAS = `
user_pref("browser.aboutwelcome.enabled", false);
user_pref("browser.newtab.preload", false);
user_pref("browser.newtabpage.enabled", false);
user_pref("browser.preonboarding.enabled", false);
user_pref("browser.startup.homepage_override.mstone", "ignore");
user_pref("browser.startup.page", 0);
user_pref("datareporting.policy.dataSubmissionEnabled", false);
user_pref("dom.ipc.processPrelaunch.enabled", false);
user_pref("services.settings.server", "data:,#remote-settings-dummy/v1");
`;

function launch(t, ...args) {
  const profile = mkdtempSync(join(tmpdir(), "samplepoint-firefox-"));
  writeFileSync(join(profile, "user.js"), PREFERENCES + NO_EXTRAS);
  const firefox = spawn(
    executablePath,
    ["--headless", "--no-remote", "--profile", profile, ...args],
    {
      env: { ...process.env, HOME: profile, MOZ_REMOTE_SETTINGS_DEVTOOLS: "1" },
      stdio: ["ignore", "ignore", "pipe"],
    },
  );
  const closed = once(firefox, "close");
  t.after(async () => {
    firefox.kill();
    await closed;
    rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
  });
  return firefox;
}

/** Shows the page until the test ends. The promise is rejected if Firefox quits before that. */
export async function openInFirefox(t, url) {
  const errors = await launch(t, url).stderr.toArray();
  throw new Error(`Firefox quit: ${errors.join("")}`);
}

async function connect(firefox) {
  for await (const line of createInterface(firefox.stderr)) {
    const address = /WebDriver BiDi listening on (\S+)/.exec(line)?.[1];
    if (address !== undefined) {
      const socket = new WebSocket(`${address}/session`);
      await once(socket, "open");
      firefox.stderr.resume();
      return socket;
    }
  }
  throw new Error("Firefox quit before it could be driven");
}

/** A tab with a real mouse and keyboard, until the test ends. `send` takes any BiDi command. */
export async function driveFirefox(t, url, viewport = { width: 1280, height: 800 }) {
  const socket = await connect(launch(t, "--remote-debugging-port", "0"));
  let lastId = 0;
  async function command(method, params) {
    const id = ++lastId;
    const messages = on(socket, "message");
    socket.send(JSON.stringify({ id, method, params }));
    for await (const [text] of messages) {
      const reply = JSON.parse(text);
      if (reply.id === id) {
        assert.equal(reply.type, "success", reply.message);
        return reply.result;
      }
    }
  }
  await command("session.new", { capabilities: {} });
  const { context } = await command("browsingContext.create", { type: "tab" });
  const send = (method, params) => command(method, { context, ...params });
  await send("browsingContext.setViewport", { viewport });
  await send("browsingContext.navigate", { url, wait: "complete" });

  const perform = (type, actions) =>
    send("input.performActions", { actions: [{ type, id: type, actions }] });
  const moveTo = ([x, y]) => ({ type: "pointerMove", x: Math.round(x), y: Math.round(y) });
  return {
    send,
    /** As Playwright's. The argument and the result travel as JSON. */
    async evaluate(work, argument) {
      const call = `(${work})(${JSON.stringify(argument)})`;
      const expression = `(async () => JSON.stringify((await ${call}) ?? null))()`;
      const params = { expression, target: { context }, awaitPromise: true };
      const { result, exceptionDetails } = await command("script.evaluate", params);
      assert.equal(exceptionDetails?.text, undefined);
      return JSON.parse(result.value);
    },
    /** With one point it is a click. */
    drag: (from, to = from) =>
      perform("pointer", [
        ...[moveTo(from), { type: "pointerDown", button: 0 }],
        ...[moveTo(to), { type: "pointerUp", button: 0 }],
      ]),
    press: (value) =>
      perform(
        "key",
        ["keyDown", "keyUp"].map((type) => ({ type, value })),
      ),
  };
}
