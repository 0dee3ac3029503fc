// Loads Pyodide in the kernel's worker, and fails if any part of it could not be downloaded.
// By itself, Pyodide waits for ever for a lost .wasm file, and starts without a lost package.
import * as core from "./pyodide.core.js";

/** Pyodide's own `loadPyodide`, which JupyterLite calls, except that it rejects in those cases. */
export async function loadPyodide(options) {
  const instantiate = WebAssembly.instantiateStreaming;
  const wasmFailed = new Promise((_, reject) => {
    WebAssembly.instantiateStreaming = (...given) => {
      const instance = instantiate(...given);
      instance.catch(reject);
      return instance;
    };
  });
  const pyodide = await Promise.race([core.loadPyodide(options), wasmFailed]);
  const lost = options.packages.filter((name) => !(name in pyodide.loadedPackages));
  if (lost.length) throw new Error(`could not download ${lost.join(", ")}`);
  return pyodide;
}
