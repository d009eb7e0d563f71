import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { globSync } from 'tinyglobby';
import { homeFiles } from '../../server/src/model/home/authored-files';
import { Workspace } from '../../server/src/workspace/workspace';
import { sourceOf } from '../../server/src/yaml/nodes';
import { CLI, DSH, WORKER } from './places';

export const PRESET = '.agent-presets/mine/agent.cordis.yml';
export const PATCH = 'profiles/web/cordis.patch.yml';

/** `'~tool-fs'` is short for `'@deepseek-ai/dsh-tool-fs'` in the tests' YAML. */
export const expand = (text) => text.replaceAll(/(?<=['"])~(?=[a-z])/g, '@deepseek-ai/dsh-');

export function scratchFolder(files = {}) {
  const folder = mkdtempSync(join(process.env.TEST_SANDBOX ?? tmpdir(), 'home-'));
  for (const [name, content] of Object.entries(files)) writeInto(folder, name, content);
  return folder;
}

function writeInto(folder, name, content) {
  mkdirSync(dirname(join(folder, name)), { recursive: true });
  writeFileSync(join(folder, name), typeof content === 'string' ? expand(content) : content);
}

/** A `$DSH_HOME` in a scratch folder. Without an installation or a target, the bundled catalog judges it as 0.1.0-rc.8. */
export class TestHome {
  constructor(files = {}, options = {}) {
    this.directory = scratchFolder(files);
    this.options = {
      home: this.directory,
      platform: 'linux',
      ...(options.installation ? {} : { target: '0.1.0-rc.8' }),
      ...options,
    };
    this.workspace = new Workspace(this.options, WORKER, { env: {}, userHome: join(this.directory, 'user') });
  }

  /** The same with the real DSH 0.1.0-rc.8, for the test projects that provide it. */
  static withDsh(files = {}, options = {}) {
    return new TestHome(files, { installation: DSH, platform: undefined, ...options });
  }

  get model() {
    return this.workspace.home();
  }

  path(name) {
    return join(this.directory, name);
  }

  read(name) {
    return existsSync(this.path(name)) ? readFileSync(this.path(name), 'utf8') : undefined;
  }

  write(name, content) {
    writeInto(this.directory, name, content);
    this.workspace.files.refresh([this.path(name)]);
  }

  /** Every file but our journal, for comparing before and after. */
  snapshot() {
    const names = globSync('**', { cwd: this.directory, dot: true, ignore: ['.preset-ide/**'] });
    return Object.fromEntries(names.toSorted().map((name) => [name, readFileSync(this.path(name), 'latin1')]));
  }

  /** The whole home's findings, each with the text that it marks. */
  findings() {
    return homeFiles(this.model).flatMap((path) =>
      this.workspace.findings(path).map((finding) => ({
        ...finding,
        file: relative(this.directory, path).replaceAll('\\', '/'),
        line: finding.at.file.positionAt(finding.at.start).line + 1,
        text: sourceOf(finding.at),
      })),
    );
  }

  /** Runs an operation. Notices are accepted; other questions come back unless `answers` has them. */
  async run(name, args, answers = {}) {
    const result = await this.workspace.perform({ operation: { name, args }, answers });
    const { id, isNotice, choices } = result.question ?? {};
    return isNotice ? this.run(name, args, { ...answers, [id]: choices[0].answer }) : result;
  }

  /** Runs the built command line on this home. */
  cli(...args) {
    const { home, installation, target } = this.options;
    const flags = Object.entries({ home, dsh: installation, target }).flatMap(([flag, value]) =>
      value ? [`--${flag}`, value] : [],
    );
    const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, ...flags, ...args], {
      encoding: 'utf8',
      cwd: this.directory,
    });
    this.workspace.files.refresh([this.directory]);
    return { status, stdout, stderr };
  }
}
