import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { build, context, type BuildOptions } from 'esbuild';
import { globSync } from 'tinyglobby';
import { noticesFor } from './tools/notices';

const watch = process.argv.includes('--watch');
const debug = watch || process.argv.includes('--debug');

const shared: BuildOptions = { bundle: true, outdir: 'dist', minify: !debug, sourcemap: debug, logLevel: 'warning' };

const node: BuildOptions = {
  ...shared,
  platform: 'node',
  // VS Code runs the extension and the server on its own Node, and DSH may run the probe on the same.
  target: 'node22',
  format: 'cjs',
  external: ['vscode'],
  // A dependency passes it to `createRequire`, which takes a path too.
  define: { 'import.meta.url': '__filename' },
  // The `main` of some of yaml-language-server's dependencies is UMD, which cannot be bundled.
  mainFields: ['module', 'main'],
};

const bundles: BuildOptions[] = [
  {
    ...node,
    entryPoints: {
      cli: 'server/src/cli/launch.ts',
      probe: 'server/src/probe/worker/main.ts',
      'generic-yaml': 'server/src/lsp/generic-yaml.ts',
      'language-client': 'client/src/language-client.ts',
    },
  },
  // `launch.ts` runs it as a script, which has no `import()`, and calls the function that it gives.
  {
    ...node,
    entryPoints: { main: 'server/src/cli/main.ts' },
    supported: { 'dynamic-import': false },
    banner: { js: '(function (require, __filename, __dirname) {' },
    footer: { js: '})' },
  },
  // VS Code goes by our package's `type` unless the extension says CommonJS.
  { ...node, entryPoints: { extension: 'client/src/extension.ts' }, outExtension: { '.js': '.cjs' } },
  {
    ...shared,
    entryPoints: globSync('client/src/webviews/*/main.tsx'),
    outbase: 'client/src',
    entryNames: '[dir]',
    target: 'chrome130',
  },
];

rmSync('dist', { recursive: true, force: true });
mkdirSync('dist');
// CommonJS starts faster than modules do.
writeFileSync('dist/package.json', '{ "type": "commonjs" }\n');
if (watch) await Promise.all(bundles.map(async (options) => (await context(options)).watch()));
else {
  const results = await Promise.all(bundles.map((options) => build({ ...options, metafile: true })));
  writeFileSync('dist/THIRD-PARTY-NOTICES.txt', noticesFor(results.map(({ metafile }) => metafile)));
}
