/** The files that OMP falls back on when a path does not exist. */

import { resolve } from "node:path";
import { importOmp } from "./import-omp.ts";

/** As long as OMP's own search gets. */
const SEARCH_LIMIT_MS = 5000;

/** The workspace's files whose paths end with `end`. */
export async function filesEndingWith(cwd: string, end: string): Promise<string[]> {
  const tail = end.replaceAll("\\", "/").replace(/^\.\/|\/+$/g, "");
  if (!tail) return [];
  const { glob } = await importOmp("natives");
  const pattern = `**/${tail.replace(/[*?[{]/g, "[$&]")}`;
  const { matches } = await glob({ pattern, path: cwd, hidden: true, timeoutMs: SEARCH_LIMIT_MS });
  return matches.map(({ path }) => resolve(cwd, path));
}
