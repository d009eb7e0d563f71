import { isUtf8 } from 'node:buffer';
import { TextDocument, type Position, type Range } from 'vscode-languageserver-textdocument';
import { applyCoreParser } from './core-parse';
import type { Dialect, YamlParser } from './dialect';
import type { Span } from './nodes';
import { parse, type ParsedYaml } from './parse';
import { reparse } from './reparse';
import { lineEnd, lineStart, nextLine } from './text';

/** What reading a file showed besides its text. */
export interface Reading {
  /** The bytes began with a byte order mark, which `text` leaves out. */
  readonly bom?: boolean;
  /** The bytes are not UTF-8. DSH reads them anyway; we never write them back. */
  readonly lossy?: boolean;
  /** Why the file could not be read at all. */
  readonly unreadable?: string;
}

/** One version of one file. It never changes, so whatever is derived from it can be cached on it. */
export class SourceFile {
  private parsed: ParsedYaml | undefined;
  /** js-yaml's result for this version once that has no problems, and until then for the last such version. */
  private reusable: ParsedYaml | undefined;
  /** The same version with the other parser. */
  private variant: SourceFile | undefined;
  private lines: TextDocument | undefined;

  constructor(
    readonly path: string,
    readonly text: string,
    readonly reading: Reading = {},
    readonly parser: YamlParser = 'js-yaml',
  ) {}

  static decode(path: string, bytes: Uint8Array): SourceFile {
    const text = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString();
    const bom = text.startsWith('\uFEFF');
    return new SourceFile(path, bom ? text.slice(1) : text, { bom, lossy: !isUtf8(bytes) });
  }

  /** The file as YAML; for Markdown, its front matter. */
  get yaml(): ParsedYaml {
    if (this.parsed) return this.parsed;
    const parsed = (this.reusable && reparse(this, this.reusable)) ?? parse(this, this.dialect, this.yamlSpan);
    if (parsed.problems.length === 0) {
      this.reusable = parsed;
      if (this.variant) this.variant.reusable = parsed;
    }
    return (this.parsed = this.parser === 'yaml' ? applyCoreParser(this, parsed) : parsed);
  }

  /** This version as `parser` reads it. Repeated calls return the same object. */
  withParser(parser: YamlParser): SourceFile {
    if (parser === this.parser) return this;
    if (!this.variant) {
      const Subclass = this.constructor as typeof SourceFile;
      this.variant = new Subclass(this.path, this.text, this.reading, parser).following(this);
      this.variant.variant = this;
    }
    return this.variant;
  }

  /** Lets this version's parse reuse that of the version before it. */
  following(previous: SourceFile | undefined): this {
    if (previous && this.dialect === 'cordis') this.reusable = previous.reusable;
    return this;
  }

  get dialect(): Dialect {
    if (/(^|[\\/])preset\.yml$/.test(this.path)) return 'metadata';
    return /(\.md|(^|[\\/])settings\.yaml)$/.test(this.path) ? 'core' : 'cordis';
  }

  get yamlSpan(): Span {
    if (!this.path.endsWith('.md')) return this.span(0, this.text.length);
    return this.frontMatter ?? this.span(0, 0);
  }

  /** The text between a first line of exactly `---` and the next such line. */
  get frontMatter(): Span | undefined {
    const { text } = this;
    const isFence = (line: number): boolean => text.slice(line, lineEnd(text, line)) === '---';
    if (!isFence(lineStart(text, 0))) return undefined;
    const start = nextLine(text, 0);
    for (let line = start; line < text.length; line = nextLine(text, line)) {
      if (isFence(line)) return this.span(start, line);
    }
    return undefined;
  }

  get eol(): string {
    return /\r\n|\n|\r/.exec(this.text)?.[0] ?? '\n';
  }

  span(start: number, end: number): Span {
    return { file: this, start, end };
  }

  /** Where a finding about the whole file is shown. */
  get firstLine(): Span {
    return this.span(0, lineEnd(this.text, 0));
  }

  withText(text: string): SourceFile {
    return new SourceFile(this.path, text, this.reading, this.parser);
  }

  splice(start: number, end: number, text: string): SourceFile {
    return this.withText(this.text.slice(0, start) + text + this.text.slice(end));
  }

  positionAt(offset: number): Position {
    return this.document.positionAt(offset);
  }

  offsetAt(position: Position): number {
    return this.document.offsetAt(position);
  }

  get document(): TextDocument {
    return (this.lines ??= TextDocument.create(this.path, 'yaml', 0, this.text));
  }
}

export function rangeOf({ file, start, end }: Span): Range {
  return { start: file.positionAt(start), end: file.positionAt(end) };
}
