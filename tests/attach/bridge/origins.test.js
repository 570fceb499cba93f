import assert from "node:assert/strict";
import { test } from "node:test";
import { isAllowedOrigin, normalOrigin } from "../../../dist/attach/bridge/origins.js";

test("local pages are allowed, on any port", () => {
  const local = ["localhost", "localhost:5173", "game.localhost", "127.0.0.1:80", "[::1]:8000"];
  for (const host of local) {
    assert.ok(isAllowedOrigin(`http://${host}`, []), host);
    assert.ok(isAllowedOrigin(`https://${host}`, []), host);
  }
});

test("a name that only looks local is not", () => {
  const hosts = ["localhost.example.com", "127.0.0.1.example.com", "notlocalhost", "192.0.2.1"];
  for (const origin of [...hosts.map((host) => `http://${host}`), "app://localhost", "null", ""]) {
    assert.equal(isAllowedOrigin(origin, []), false, origin);
  }
});

test("a listed origin allows that scheme, host and port alone", () => {
  const listed = [normalOrigin("HTTPS://Example.com:443/")];
  assert.ok(isAllowedOrigin("https://example.com", listed));
  for (const other of ["http://example.com", "https://example.com:8443", "https://a.example.com"]) {
    assert.equal(isAllowedOrigin(other, listed), false, other);
  }
});

test("what could never match a page cannot be listed", () => {
  const texts = [
    "example.com",
    "example.com:80",
    "https://example.com/app",
    "https://*.example.com",
  ];
  for (const text of [...texts, "*", ""]) {
    assert.equal(normalOrigin(text), undefined, text);
  }
});
