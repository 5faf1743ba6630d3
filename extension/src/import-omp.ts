/** Imports one of OMP's modules, by way of the entry point. The first import takes some 30 ms. */

type Modules = typeof import("./omp-modules.ts");
export type OmpModule<Name extends keyof Modules> = Awaited<ReturnType<Modules[Name]>>;

let loadModules: () => Promise<Modules>;

export function importOmpWith(load: () => Promise<Modules>): void {
  loadModules = load;
}

export async function importOmp<Name extends keyof Modules>(name: Name): Promise<OmpModule<Name>> {
  return (await (await loadModules())[name]()) as OmpModule<Name>;
}
