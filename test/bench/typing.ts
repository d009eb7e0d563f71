import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';

/** Keystrokes in the probe row of an open file. Each is over only when the server's answer reflects it. */
export class Typist {
  constructor(client, path) {
    Object.assign(this, { client, path });
    const { line, character } = client.positionOf(path, 'maxOutputChars: x');
    this.key = { line, character: character + 2 };
    this.blank = { line: line + 1, character };
    this.value = { start: { line, character: character + 16 }, end: { line, character: character + 17 } };
  }

  /** Resolves once the diagnostics show the value as wrong, or as right. */
  verdict(isWrong) {
    return this.client.nextDiagnostics(
      this.path,
      (all) => all.some(({ range }) => range.start.line === this.key.line) === isWrong,
    );
  }

  type(character) {
    this.client.change(this.path, this.value, character);
    return this.verdict(!/\d/.test(character));
  }

  async hover() {
    const { contents } = await this.client.ask('hover', this.path, { position: this.key });
    assert.match(JSON.stringify(contents), /maxOutputChars|number/);
  }

  async complete() {
    const list = await this.client.ask('completion', this.path, { position: this.blank });
    assert.ok((list.items ?? list).some(({ label }) => label === 'description'));
  }

  /** What VS Code asks for after a keystroke, besides completion. */
  followUps() {
    const { client, path, value, key } = this;
    return Promise.all([
      client.ask('documentSymbol', path),
      client.ask('codeLens', path),
      client.ask('documentLink', path),
      client.ask('inlayHint', path, {
        range: { start: { line: Math.max(0, key.line - 100), character: 0 }, end: key },
      }),
      client.ask('codeAction', path, { range: value, context: { diagnostics: [], triggerKind: 2 } }),
    ]);
  }
}

export function peakMiB({ process: { pid } }) {
  return process.platform === 'linux'
    ? Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024
    : undefined;
}
