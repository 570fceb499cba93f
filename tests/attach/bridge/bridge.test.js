// The bridge between make-believe tabs and tools. tests/browser/attaching.test.js has real ones.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { existsSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { buffer, text } from "node:stream/consumers";
import { test } from "node:test";
import { WebSocket } from "ws";
import { patiently, workshop } from "../../support/background.js";
import { assertOneLineError } from "../../trace/support/command.js";

async function startBridge(t, ...options) {
  const place = workshop(t);
  const bridge = place.samplepoint("bridge", "--port", "0", ...options);
  const [url] = await bridge.says(/ws:\S+(?=\n)/);
  const socket = join(place.folder, readdirSync(place.folder)[0]);
  const ask = (command) => {
    const tool = connect(socket);
    tool.write(command);
    return tool;
  };
  return { ...place, ...bridge, url, socket, ask };
}

async function dial(url, name, origin = `http://${name}.localhost`) {
  const socket = new WebSocket(url, { origin });
  await once(socket, "open");
  const greeting = Buffer.from(`ADVR_V1\0${name.padEnd(26, "\0")}`);
  socket.send(greeting.subarray(0, 5)); // where a message ends means nothing
  socket.send(greeting.subarray(5));
  return socket;
}

/** Answers with its name and the command, and keeps the connection open if that is "hold". */
async function openTab(bridge, name) {
  let waiting;
  async function dialNext() {
    const socket = (waiting = await dial(bridge.url, name));
    socket.once("message", async (command) => {
      await dialNext();
      socket.send(`${name} ${command}`);
      if (String(command) !== "hold") {
        socket.close();
      }
    });
  }
  await dialNext();
  await bridge.says(new RegExp(`connected from http://${name}`));
  return { close: () => waiting.close() };
}

for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
  test(`it is on loopback, and its private socket goes at ${signal}`, patiently, async (t) => {
    const { url, socket, pid, kill } = await startBridge(t);
    assert.equal(new URL(url).hostname, "127.0.0.1");
    assert.match(socket, new RegExp(`/dotnet-diagnostic-${pid}-\\d+-socket$`));
    assert.equal(statSync(socket).mode & 0o077, 0);
    await kill(signal);
    assert.equal(existsSync(socket), false);
  });
}

test("a page from elsewhere is refused and named once, unless listed", patiently, async (t) => {
  const bridge = await startBridge(t, "--allow-origin", "https://listed.example");
  await assert.rejects(dial(bridge.url, "a", "https://other.example"), /403/);
  await assert.rejects(dial(bridge.url, "a", "https://other.example"), /403/);
  await dial(bridge.url, "b", "https://listed.example");
  await bridge.says(/connected from https:\/\/listed\.example/);

  const { stderr, status } = await bridge.kill("SIGINT");
  assert.equal(stderr.match(/refused a page from https:\/\/other\.example/g).length, 1);
  assert.equal(status, 130);
});

test("a tool that comes first waits, and gets all of a long answer", patiently, async (t) => {
  const bridge = await startBridge(t);
  const tool = bridge.ask("collect");
  const trace = randomBytes(4_000_000);
  const tab = await dial(bridge.url, "a");
  assert.equal(String(await once(tab, "message").then(([command]) => command)), "collect");
  tab.send(trace);
  tab.close();
  assert.ok(trace.equals(await buffer(tool)));
});

test("the newest tab is served, unless a tool is attached to another", patiently, async (t) => {
  const bridge = await startBridge(t);
  await openTab(bridge, "first");
  const second = await openTab(bridge, "second");
  assert.equal(await text(bridge.ask("info")), "second info");
  second.close();
  await bridge.says(/second.localhost left/);

  await once(bridge.ask("hold"), "data");
  await openTab(bridge, "third");
  assert.equal(await text(bridge.ask("stop")), "first stop");
});

test("a tool that goes takes its tab's connection with it", patiently, async (t) => {
  const bridge = await startBridge(t);
  const tab = await dial(bridge.url, "a");
  const tool = bridge.ask("collect");
  await once(tab, "message");
  tool.destroy();
  await once(tab, "close");
  await openTab(bridge, "next");
  assert.equal(await text(bridge.ask("info")), "next info");
});

test("rubbish for a greeting, and tools that gave up, use up nothing", patiently, async (t) => {
  const bridge = await startBridge(t);
  const stranger = new WebSocket(bridge.url);
  await once(stranger, "open");
  stranger.send(Buffer.alloc(100, "rubbish"));
  await once(stranger, "close");
  await text(connect(bridge.socket).end());
  await text(bridge.ask("stale").end());

  const tab = await dial(bridge.url, "a");
  bridge.ask("fresh").on("error", () => undefined);
  assert.equal(String((await once(tab, "message"))[0]), "fresh");
});

test("a port or a path that is taken is an error, and nothing is lost", patiently, async (t) => {
  const { samplepoint, url, folder, read } = await startBridge(t);
  writeFileSync(join(folder, "notes"), "mine");
  const failures = [
    [["--port", new URL(url).port], /cannot listen on port \d+: address already in use/],
    [["--port", "0", "--socket", "notes"], /cannot listen on notes/],
    [["--port", "0", "--socket", ""], /must not be empty/],
    [["--allow-origin", "example.com"], /one origin with no path/],
  ];
  for (const [options, cause] of failures) {
    assertOneLineError(await samplepoint("bridge", ...options).ended, cause);
  }
  assert.equal(String(read("notes")), "mine");
  assert.equal(readdirSync(folder).length, 2);
});
