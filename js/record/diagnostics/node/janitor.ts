import { spawn } from "node:child_process";

/**
 * No handler of ours runs when a signal ends the process, and installing one would keep the signal
 * from ending a busy script. So a shell waits for a pipe from us to close. Returns how to dismiss it.
 */
export function removeAfterDeath(...absolutePaths: string[]): () => void {
  const janitor = spawn("/bin/sh", ["-c", 'read -r line; rm -f -- "$@"', "sh", ...absolutePaths], {
    cwd: "/",
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  janitor.on("error", () => undefined); // with no shell, only an orderly end removes the files
  janitor.unref(); // or a process that never dismisses it could not end
  return () => {
    if (janitor.pid !== undefined) {
      janitor.kill("SIGKILL");
    }
  };
}
