// Preloaded into the command line: the process is killed just before its DIE_AT-th change to the home.
const fs = require('node:fs');

const CHANGES = 'mkdirSync openSync writeFileSync chmodSync renameSync rmSync unlinkSync rmdirSync symlinkSync';
let left = Number(process.env.DIE_AT);

function changesSomething(name, [path, flag]) {
  if (name === 'openSync') return flag === 'wx';
  if (name === 'mkdirSync') return !fs.existsSync(path);
  return name !== 'rmSync' || fs.existsSync(path);
}

for (const name of CHANGES.split(' ')) {
  const real = fs[name];
  fs[name] = (...args) => {
    if (changesSomething(name, args) && --left === 0) process.kill(process.pid, 'SIGKILL');
    return real(...args);
  };
}
