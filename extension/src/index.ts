/** The entry point that OMP loads: hookrig as a bridge to every hook that the user has. */

import { loadExtension } from "./load.ts";

export default await loadExtension({
  arguments: [],
  command: "claude-compat",
  searchesPath: true,
  remedy: "Run `hookrig install` to repair it, or `hookrig uninstall` to work without hooks",
});
