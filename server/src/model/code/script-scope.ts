import path from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { own } from '../../base/collections';
import { getFeatures } from '../../release/features';
import { Builtin, UNKNOWN, type Scope } from '../../yaml/static-value';

export const PLATFORMS = ['linux', 'darwin', 'win32'] as const;
export type Platform = (typeof PLATFORMS)[number];

export interface Surroundings {
  readonly platform: Platform;
  readonly profile: string;
  /** The DSH release. */
  readonly version: string;
  /** The folder that `baseUrl` names. */
  readonly baseDirectory: string;
  readonly dshHome: string;
  readonly userHome: string;
  resolvePackageFile(specifier: string): string | undefined;
}

type Location = string | { href: string };

const hrefOf = (location: Location): string => (typeof location === 'string' ? location : location.href);

function urlValue({ href, pathname }: URL): Scope {
  return { href, pathname, toString: new Builtin(() => href) };
}

/** What `!!js` can see, as far as it is the same in every run. The environment and the working folder are not. */
export function scriptScope(surroundings: Surroundings): Scope {
  const { platform, profile, version, baseDirectory, dshHome, userHome, resolvePackageFile } = surroundings;
  const features = getFeatures(version);
  const modules: Record<string, Scope> = {
    path: {
      join: new Builtin(path.join),
      dirname: new Builtin(path.dirname),
      basename: new Builtin(path.basename),
      resolve: new Builtin((...parts: string[]) => (parts.some(path.isAbsolute) ? path.resolve(...parts) : UNKNOWN)),
    },
    url: {
      fileURLToPath: new Builtin((url: Location) => fileURLToPath(hrefOf(url))),
      pathToFileURL: new Builtin((file: string) => (path.isAbsolute(file) ? urlValue(pathToFileURL(file)) : UNKNOWN)),
    },
    os: { platform: new Builtin(() => platform), homedir: new Builtin(() => userHome) },
    module: {
      createRequire: new Builtin(() => ({
        resolve: new Builtin((specifier: string) => resolvePackageFile(specifier) ?? UNKNOWN),
      })),
    },
  };
  const baseUrl = pathToFileURL(baseDirectory + path.sep).href;
  const dshHomePath = new Builtin((...parts: string[]) => path.join(dshHome, ...parts));
  const paths = { dshHomePath, ...(features.dshPath && { dshPath: dshHomePath }) };
  const profileContext = features.profileContext
    ? { name: profile, runtimeVersion: version, home: dshHome }
    : undefined;
  const get = new Builtin((service: string) => (service === 'profileContext' ? profileContext : UNKNOWN));
  const process = {
    platform,
    getBuiltinModule: new Builtin((name: string) => own(modules, name.replace(/^node:/, '')) ?? UNKNOWN),
  };
  return {
    undefined,
    process,
    globalThis: { process },
    baseUrl,
    ...paths,
    ctx: { baseUrl, ...paths, get },
    URL: new Builtin((url: string, base?: Location) => urlValue(new URL(url, base && hrefOf(base)))),
    decodeURIComponent: new Builtin(decodeURIComponent),
    Boolean: new Builtin(Boolean),
    Number: new Builtin(Number),
    String: new Builtin((value: unknown) => (typeof value === 'object' ? UNKNOWN : String(value))),
  };
}

/** `scope` with a `readFileSync` that asks `read` for the text of a file. */
export function withFileReading(scope: Scope, read: (file: string) => unknown): Scope {
  const process = scope.process as { getBuiltinModule: Builtin };
  const readFileSync = new Builtin((file: Location, encoding: unknown) => {
    const absolute = typeof file === 'string' ? file : fileURLToPath(file.href);
    const text = path.isAbsolute(absolute) ? read(absolute) : UNKNOWN;
    return encoding === 'utf8' || encoding === 'utf-8' ? text : UNKNOWN;
  });
  const getBuiltinModule = new Builtin((name: never) =>
    name === 'fs' || name === 'node:fs' ? { readFileSync } : process.getBuiltinModule.call(name),
  );
  return { ...scope, process: { ...process, getBuiltinModule } };
}
