import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';

/** A throwaway `$DSH_HOME`, user folder and working folder, with an environment that holds no credentials. */
export class Scratch {
  private readonly root = realpathSync(mkdtempSync(join(tmpdir(), 'dsh-preset-')));
  readonly home = this.folder('dsh');
  readonly userHome = this.folder('user');
  readonly work = this.folder('work');
  private readonly temp = this.folder('temp');

  constructor() {
    process.once('exit', this.remove);
  }

  write(relativePath: string, text: string): void {
    const path = join(this.home, relativePath);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  }

  environment(node: string): NodeJS.ProcessEnv {
    return {
      PATH: [dirname(node), process.env.PATH].join(delimiter),
      SystemRoot: process.env.SystemRoot,
      ELECTRON_RUN_AS_NODE: '1',
      HOME: this.userHome,
      USERPROFILE: this.userHome,
      TMPDIR: this.temp,
      TEMP: this.temp,
      DSH_HOME: this.home,
      DSH_TELEMETRY_DISABLED: '1',
    };
  }

  /** Whether a value names this scratch folder, and so holds only for this run. */
  isMentionedIn(value: unknown): boolean {
    return (JSON.stringify(value) ?? '').includes(JSON.stringify(this.root).slice(1, -1));
  }

  readonly remove = (): void => {
    process.off('exit', this.remove);
    rmSync(this.root, { recursive: true, force: true, maxRetries: 3 });
  };

  private folder(name: string): string {
    mkdirSync(join(this.root, name));
    return join(this.root, name);
  }
}
