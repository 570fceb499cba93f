import { once } from "node:events";
import type { Socket } from "node:net";
import type { Tabs } from "./tabs.js";

/** Joins a tool's connection to one of a tab's. Neither side is read faster than the other takes. */
export async function relay(tool: Socket, tabs: Tabs): Promise<void> {
  const hangUp = new AbortController();
  tool
    .on("error", () => undefined)
    .once("close", () => {
      hangUp.abort();
    });
  try {
    // A tool may connect only to see that it can, which should not use up a connection.
    const [command] = (await once(tool, "data", { signal: hangUp.signal })) as [Buffer];
    tool.pause();
    const tab = await tabs.take(hangUp.signal);
    tab.once("error", () => tool.destroy());
    tool.once("close", () => tab.destroy());
    tab.write(command);
    tool.pipe(tab).pipe(tool);
  } catch {
    tool.destroy();
  }
}
