/**
 * Loads the extension past OMP's own loader.
 *
 * OMP parses and rewrites every module that an entry point names in a literal import, which costs
 * a fifth of its start for ours. So the rest is imported by a computed path, which Bun alone sees.
 */

type Extension = typeof import("./extension.ts");

export async function loadExtension(options: Parameters<Extension["createExtension"]>[0]) {
  const extension: Extension = await import(`${import.meta.dir}/extension.ts`);
  extension.importOmpWith(() => import("./omp-modules.ts"));
  return extension.createExtension(options);
}
