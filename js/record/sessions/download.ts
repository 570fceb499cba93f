/** Long enough for any browser to have started the download. */
const URL_LIFETIME_MS = 60_000;

/** Does nothing outside a page: Node and Workers have nowhere to download to. */
export function offerDownload(bytes: Uint8Array<ArrayBuffer>, fileName: string): void {
  if (typeof document === "undefined") {
    return;
  }
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  link.download = fileName;
  link.click();
  setTimeout(() => {
    URL.revokeObjectURL(link.href);
  }, URL_LIFETIME_MS);
}
