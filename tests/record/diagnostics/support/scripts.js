import { workshop } from "../../../support/background.js";
import { socketsIn, toolAt } from "./client.js";

/** `spin` is called once, and has no call in its loop. */
export const SPINNING_LUA = `local function spin() local n = 0 while true do n = n + 1 end end
print("begun") io.stdout:flush() spin()`;

export const SPINNING_JAVASCRIPT = `function spin() { for (let n = 0; ; n = (n + 1) % 1000); }
console.error("begun"); spin();`;

/** Starts a script that says "begun", and finds its socket. */
export async function runAttachable(t, script, source, ...options) {
  const place = workshop(t, { [script]: source });
  const program = place.samplepoint("run", "--diagnostics", ...options, script);
  await program.says(/begun/);
  const [path] = socketsIn(place.folder);
  return { place, program, path, tool: toolAt(path) };
}
