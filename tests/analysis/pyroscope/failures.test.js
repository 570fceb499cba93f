// Servers that fail, and credentials.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { inspect } from "node:util";
import { pushToPyroscope } from "../../../dist/analysis/pyroscope/node.js";
import { gameTrace, levelsTrace } from "../../trace/support/trace-builder.js";
import { answer, dated, startStandIn } from "./support/stand-in.js";

const push = (url, options, trace = dated(gameTrace().stop())) =>
  pushToPyroscope(trace, { url, service: "game", ...options });
const hangUp = (response) => response.destroy();
const redirect = (status, location) => answer(status, {}, { Location: location });

describe("pushing", { concurrency: true }, () => {
  test("tries again after a lost connection and a busy server, with the same request", async (t) => {
    const { url, requests, profiles } = await startStandIn(t, [hangUp, answer(429)]);
    await push(url);
    assert.equal(profiles.length, 1);
    assert.deepEqual(
      requests.map(({ body }) => body),
      Array(3).fill(requests[0].body),
    );
  });

  test("gives up after four tries, with what the server said", async (t) => {
    const mishaps = Array(9).fill(answer(503, { message: "no ingesters\x1b[2J" }));
    const { url, requests } = await startStandIn(t, mishaps);
    const message = `${url} answered 503: no ingesters\\x1b[2J (tried 4 times)`;
    await assert.rejects(push(url), { name: "PyroscopeError", status: 503, message });
    assert.equal(requests.length, 4);
  });

  test("does not try again what is refused, or what would take too long", async (t) => {
    const page = answer(200, {}, { "Content-Type": "text/html" });
    const { url, requests } = await startStandIn(t, [
      answer(429, {}, { "Retry-After": 3600 }),
      page,
    ]);
    await assert.rejects(push(url), { status: 429 });
    await assert.rejects(push(url), /a web page, so it is not Pyroscope/);
    await assert.rejects(push(url, {}, gameTrace().stop()), /400: .*outside of ingestion window/);
    assert.equal(requests.length, 3);
  });

  test("says when a part of the trace got through", async (t) => {
    const { url } = await startStandIn(t, [answer(200), answer(400)]);
    await assert.rejects(
      push(url, {}, dated(levelsTrace().stop())),
      /a part of the trace was pushed/,
    );
  });

  test("keeps a URL's path, and sends its user and password as a header", async (t) => {
    const { url, requests } = await startStandIn(t);
    await push(`${url.replace("//", "//me:p%40ss@")}/pyroscope/`, {
      headers: { "X-Scope-OrgID": "7" },
    });
    const [{ url: path, headers }] = requests;
    assert.equal(path, "/pyroscope/push.v1.PusherService/Push");
    assert.equal(headers.authorization, `Basic ${btoa("me:p@ss")}`);
    assert.equal(headers["x-scope-orgid"], "7");
  });

  test("follows a redirect only within the origin", async (t) => {
    const other = await startStandIn(t);
    const { url, profiles } = await startStandIn(t, [
      redirect(307, `${other.url}/push.v1.PusherService/Push`),
      redirect(302, "/login"),
      redirect(308, "/moved/push.v1.PusherService/Push"),
    ]);
    await assert.rejects(
      push(url, { headers: { "X-Key": "sesame" } }),
      /redirects to .* not followed/,
    );
    await assert.rejects(push(url), /redirects to .*\/login/);
    await push(url);
    assert.deepEqual([other.requests.length, profiles.length], [0, 1]);
  });

  test("sends no header whose value is undefined", async (t) => {
    const { url, requests } = await startStandIn(t);
    await push(url, { headers: { "X-Key": undefined, "X-Team": "red" } });
    assert.deepEqual(
      [requests[0].headers["x-key"], requests[0].headers["x-team"]],
      [undefined, "red"],
    );
  });

  test("shows no credentials, even if the server repeats them", async (t) => {
    const echo = (response, { url, headers }) => {
      const decoded = Buffer.from(headers.authorization?.slice(6) ?? "", "base64");
      answer(401, { message: `${url} ${JSON.stringify(headers)} ${decoded}` })(response);
    };
    const { url } = await startStandIn(t, Array(9).fill(echo));
    for (const [address, headers] of [
      [url, { Authorization: "Bearer sesame", "X-Key": "open-sesame" }],
      [url, { Authorization: `Basic ${btoa("me:sesame")}` }],
      [url, { Authorization: "Bearer ses\name sesame" }],
      [`${url}?key=sesame`],
      [url.replace("//", "//me:sesame@")],
      [url.replace("//", "//me:sesame/@")],
      [url.replace("http://", "me:sesame@")],
    ]) {
      const error = await push(address, { headers }).then(assert.fail, (error) => error);
      assert.doesNotMatch(inspect(error), new RegExp(`sesame|${btoa("me:sesame")}`));
    }
  });
});
