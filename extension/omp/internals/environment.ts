/**
 * The variables that OMP was started with. Bun and OMP both load the project's `.env` into
 * `process.env`, and that must not reach the user's hooks or move the user's settings.
 */

import { readFileSync } from "node:fs";
import type { Variables } from "../../core/child.ts";
import { importOmp } from "./import-omp.ts";

/** The longest value that Windows allows, in UTF-16 units, with its terminator. */
const LONGEST_VALUE = 32768;

export async function launchEnvironment(): Promise<Variables> {
  const recorded = process.platform === "linux" ? recordedByLinux() : {};
  if (Object.keys(recorded).length > 0) return recorded;
  // On Windows, what OMP itself adds does reach the system's copy. OMP's filter knows those names,
  // but it also drops any value that `.env` repeats, so it is shown values that no file can hold.
  const { filterChildShellEnv } = await importOmp("utils");
  const unique = crypto.randomUUID();
  const marked = Object.fromEntries(Object.keys(process.env).map((name) => [name, unique]));
  return heldBySystem(Object.keys(filterChildShellEnv(marked)));
}

/** Empty where `/proc` is missing or masked, as in some sandboxes. */
function recordedByLinux(): Variables {
  const variables: Variables = {};
  try {
    for (const entry of readFileSync("/proc/self/environ", "utf8").split("\0")) {
      const equals = entry.indexOf("=");
      if (equals > 0) variables[entry.slice(0, equals)] = entry.slice(equals + 1);
    }
  } catch {}
  return variables;
}

/** Bun keeps what it reads from `.env` files to itself, so the system's copy lacks that. */
async function heldBySystem(names: string[]): Promise<Variables> {
  const lookUp = process.platform === "win32" ? await windowsLookUp() : await posixLookUp();
  const variables: Variables = {};
  for (const name of names) {
    const value = lookUp(`${name}\0`);
    if (value !== undefined) variables[name] = value;
  }
  return variables;
}

type LookUp = (terminatedName: string) => string | undefined;

async function posixLookUp(): Promise<LookUp> {
  const { CString, dlopen } = await import("bun:ffi");
  const library = process.platform === "darwin" ? "libSystem.B.dylib" : "libc.so.6";
  const { symbols } = dlopen(library, { getenv: { args: ["ptr"], returns: "ptr" } });
  return (name) => {
    const value = symbols.getenv(Buffer.from(name));
    return value ? String(new CString(value)) : undefined;
  };
}

async function windowsLookUp(): Promise<LookUp> {
  const { dlopen } = await import("bun:ffi");
  const { symbols } = dlopen("kernel32.dll", {
    GetEnvironmentVariableW: { args: ["ptr", "ptr", "u32"], returns: "u32" },
  });
  const value = Buffer.alloc(2 * LONGEST_VALUE);
  return (name) => {
    const wide = Buffer.from(name, "utf16le");
    const length = symbols.GetEnvironmentVariableW(wide, value, LONGEST_VALUE);
    return length > 0 ? value.toString("utf16le", 0, 2 * length) : undefined;
  };
}
