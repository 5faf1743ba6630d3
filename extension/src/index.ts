/** The entry point that OMP loads: hookrig as a bridge to every hook that the user has. */

import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { loadExtension } from "./load.ts";

/** It depends on how this copy was installed. */
function remedy(): string {
  const folder = dirname(import.meta.dir);
  // A package from git ships no engine, and is the source from which to build one.
  const crate = join(folder, "..", "crates", "hookrig");
  if (existsSync(crate)) {
    return `Run \`cargo install --locked --path '${crate.replaceAll("'", "'\\''")}'\``;
  }
  const [repair, remove] =
    basename(dirname(folder)) === "node_modules"
      ? ["Repeat its `omp install` with `--force`", "omp plugin uninstall hookrig"]
      : ["Run `hookrig install`", "hookrig uninstall"];
  return `${repair} and restart OMP, or run \`${remove}\` to work without hooks`;
}

export default await loadExtension({
  arguments: [],
  command: "claude-compat",
  searchesPath: true,
  remedy: remedy(),
});
