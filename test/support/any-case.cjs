// Preloaded into the command line: the disk finds a name in any case or Unicode form, as on macOS.
const fs = require('node:fs');
const { basename, dirname, join, resolve } = require('node:path');

const { readdirSync } = fs;
const folded = (name) => name.normalize().toLowerCase();

function stored(path) {
  const [folder, name] = [dirname(path), basename(path)];
  if (folder === path) return path;
  const above = stored(folder);
  try {
    return join(above, readdirSync(above).find((other) => folded(other) === folded(name)) ?? name);
  } catch {
    return join(above, name);
  }
}

const inAnyCase =
  (real) =>
  (path, ...rest) =>
    real(typeof path === 'string' && resolve(path).includes('any-case-') ? stored(resolve(path)) : path, ...rest);

for (const name of 'access chmod exists lstat mkdir open readdir readFile rename rm rmdir stat unlink writeFile'.split(
  ' ',
))
  fs[`${name}Sync`] = inAnyCase(fs[`${name}Sync`]);
fs.watch = inAnyCase(fs.watch);
fs.realpathSync = Object.assign(inAnyCase(fs.realpathSync), { native: inAnyCase(fs.realpathSync.native) });
