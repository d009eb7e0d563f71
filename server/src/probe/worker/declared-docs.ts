import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Comment } from 'acorn';
import { globSync } from 'tinyglobby';
import { own } from '../../base/collections';
import { memoBy } from '../../base/memo';
import { upwardFrom } from '../../base/paths';
import { nameOf } from '../../model/code/module-shape';
import type { Manifest } from '../../model/code/packages';
import { eachNode, parseModule } from '../../model/code/parse-module';
import { ROLES } from '../../release/roles';
import type { Schema } from '../../schema/schema';

/** The JSDoc of each property of one interface. */
type Shape = Record<string, string>;

/** Schemas carry no descriptions, so each map takes them from the declared interface that fits its keys best. */
export function withDeclaredDocs(schema: Schema, packageDirectory: string): Schema {
  const keys = schema.keys && Object.entries(schema.keys);
  const docFor =
    keys &&
    docFinder(
      keys.map(([name]) => name),
      packageDirectory,
    );
  const documented = (part: Schema): Schema => withDeclaredDocs(part, packageDirectory);
  return {
    ...schema,
    inner: schema.inner && documented(schema.inner),
    options: schema.options?.map(documented),
    keys:
      keys &&
      Object.fromEntries(keys.map(([name, key]) => [name, { ...documented(key), doc: key.doc ?? docFor?.(name) }])),
  };
}

function docFinder(names: string[], packageDirectory: string): (name: string) => string | undefined {
  const fit = (shape: Shape): number =>
    names.filter((name) => name in shape).length / new Set([...names, ...Object.keys(shape)]).size;
  const best = (shapes: Shape[], name: string, least: number): string | undefined =>
    shapes.filter((shape) => own(shape, name) && fit(shape) >= least).toSorted((a, b) => fit(b) - fit(a))[0]?.[name];
  return (name) =>
    best(shapesIn(packageDirectory), name, 0.1) ?? best(peersOf(packageDirectory).flatMap(shapesIn), name, 0.5);
}

const peersOf = memoBy((directory: string): string[] => {
  const manifest = JSON.parse(readFileSync(join(directory, 'package.json'), 'utf8')) as Manifest;
  const names = Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies }).filter((name) =>
    name.startsWith(`${ROLES.launcher}-`),
  );
  return names.flatMap(
    (name) => [...upwardFrom(directory)].map((above) => join(above, 'node_modules', name)).find(existsSync) ?? [],
  );
});

const shapesIn = memoBy((directory: string): Shape[] =>
  globSync('**/*.d.ts', { cwd: directory, absolute: true, ignore: ['**/node_modules', '**/client'], deep: 4 }).flatMap(
    shapesInFile,
  ),
);

function shapesInFile(path: string): Shape[] {
  const text = readFileSync(path, 'utf8');
  if (!text.includes('interface ')) return [];
  const comments: Comment[] = [];
  const shapes: Shape[] = [];
  try {
    const program = parseModule(path, text, comments);
    const docs = new Map(comments.map(({ end, value }) => [end + text.slice(end, end + 200).search(/\S/), value]));
    eachNode(program, (node) => {
      if ((node.type as string) !== 'TSInterfaceBody') return;
      const members = (node as unknown as { body: { key?: typeof node; start: number }[] }).body;
      shapes.push(
        Object.fromEntries(
          members.flatMap(({ key, start }) => (key ? [[nameOf(key), tidy(docs.get(start) ?? '')]] : [])),
        ),
      );
    });
  } catch {
    // Docs are a courtesy; a declaration that we cannot parse costs only its own.
  }
  return shapes;
}

function tidy(comment: string): string {
  return comment
    .replaceAll(/^\s*\* ?/gm, '')
    .replaceAll(/\{@link ([^}\s]+)[^}]*\}/g, '`$1`')
    .replaceAll(/(?<!\n)\n(?!\n)/g, ' ')
    .trim();
}
