// The folders in the cache where `npm test` puts what some tests need, and where those look for it.
// It is plain JavaScript, so that they start without tsx.

export const DOTNET_TRACE_VERSION = "10.0.750501";
export const DOTNET_TOOLS_FOLDER = `dotnet-tools-${DOTNET_TRACE_VERSION}`;
export const INTEL_API_FOLDER = "intel-jit-api";
/** cmake/wasi-toolchain.cmake looks there too. */
export const WASI_SYSROOT_FOLDER = "wasi-sysroot";
