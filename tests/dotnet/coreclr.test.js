// Traces that .NET itself wrote.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import which from "which";
import { projectRoot } from "../support/locations.js";
import { profileOf } from "../support/profile.js";
import { findDotnetTrace, skipUnless } from "../support/requirements.js";
import { folderWithTrace, TRACE } from "../trace/support/command.js";
import { assertAgree, convertedStacks } from "./support/dotnet-trace.js";

const dotnet = which.sync("dotnet", { nothrow: true });
const QUIET = { DOTNET_NOLOGO: "1", DOTNET_CLI_TELEMETRY_OPTOUT: "1" };

const PROGRAM = `using System;
using System.Diagnostics;
using System.Runtime.CompilerServices;
using System.Threading;

static class Game {
    [MethodImpl(MethodImplOptions.NoInlining | MethodImplOptions.NoOptimization)]
    static void Spin(int ms) {
        var watch = Stopwatch.StartNew();
        while (watch.ElapsedMilliseconds < ms) GC.KeepAlive(new byte[64]);
    }

    static void Main() {
        var helper = new Thread(() => Thread.Sleep(200));
        helper.Start();
        Spin(400);
        helper.Join();
    }
}`;

const PROJECT = `<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup>
    <OutputType>Exe</OutputType>
    <TargetFramework>net$(BundledNETCoreAppTargetFrameworkVersion)</TargetFramework>
    <UseAppHost>false</UseAppHost>
    <RunAnalyzers>false</RunAnalyzers>
    <NuGetAudit>false</NuGetAudit>
  </PropertyGroup>
</Project>`;

function recordWithCoreClr(folder) {
  const run = (args, env) =>
    execFileSync(dotnet, args, { cwd: folder, env: { ...process.env, ...QUIET, ...env } });
  writeFileSync(join(folder, "Game.cs"), PROGRAM);
  writeFileSync(join(folder, "Game.csproj"), PROJECT);
  run(["build", "Game.csproj", "--output", "out", "--source", ".", "--disable-build-servers"]);
  run([join("out", "Game.dll")], {
    DOTNET_EnableEventPipe: "1",
    DOTNET_EventPipeOutputPath: join(folder, TRACE),
    DOTNET_EventPipeConfig:
      "Microsoft-DotNETCore-SampleProfiler:0:5,Microsoft-Windows-DotNETRuntime:0x18:5",
  });
}

const needsDotnet = { skip: skipUnless(dotnet && findDotnetTrace(), "dotnet with dotnet-trace") };

test("a fresh CoreCLR trace reads as dotnet-trace reads it", needsDotnet, (t) => {
  const { folder, samplepoint } = folderWithTrace(t, "");
  recordWithCoreClr(folder);
  const ours = profileOf(readFileSync(join(folder, TRACE)));
  const theirs = convertedStacks(folder);

  assert.ok(theirs.threads >= 2);
  assert.deepEqual([ours.truncated, ours.lostEvents], [false, 0]);
  assertAgree(theirs.stacks, ours.stacks, 0.001 * ours.durationMs);
  assert.match(samplepoint("report", TRACE, "--top", "1000").stdout, /Game!Game\.Spin\(int32\)/);
  assert.equal(samplepoint("check", TRACE, "--max-total", "Game.Spin=1ms").status, 1);
});

// These are other people's files, so they are not kept here. docs/building.md has the layout.
const references =
  process.env.SAMPLEPOINT_REFERENCE_TRACES ||
  [join(projectRoot, "../shared/nettrace")].find(existsSync);
const needsReferences = {
  skip:
    !references && "../shared/nettrace is not there, and SAMPLEPOINT_REFERENCE_TRACES is not set",
};

test("reference traces give TraceEvent's counts, and its times within 1%", needsReferences, () => {
  const expected = Object.entries(JSON.parse(readFileSync(join(references, "expected.json"))));
  assert.ok(expected.length > 0);

  for (const [file, { events, samples, totalMs, topSelfMs }] of expected) {
    const profile = profileOf(readFileSync(join(references, file)));
    const assertNear = (ours, theirs) =>
      assert.ok(Math.abs(ours - theirs) <= 0.01 * theirs, `${file}: ${ours}, not ${theirs}`);

    assert.deepEqual([file, profile.events, profile.samples], [file, events, samples]);
    assertNear(profile.durationMs, totalMs);
    for (const [name, selfMs] of Object.entries(topSelfMs)) {
      assertNear(profile.functions.get(name)?.selfMs, selfMs);
    }
  }
});
