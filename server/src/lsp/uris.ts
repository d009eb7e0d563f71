import nativePaths, { dirname, join } from 'node:path';
import type { Diagnostic, DiagnosticSeverity, Location } from 'vscode-languageserver';
import { URI } from 'vscode-uri';
import { canonical, type PlatformPath } from '../base/paths';
import { asStored } from '../disk/spelling';
import { SEVERITIES, type Finding } from '../rules/rule';
import type { Span } from '../yaml/nodes';
import { rangeOf } from '../yaml/source-file';

const RULES_PAGE = URI.file(join(dirname(__dirname), 'docs', 'rules.md'));

/** More files than any home has. */
const MOST_KEPT = 20_000;

/** Paths and URIs. An open document has the path that the disk spells, and keeps the URI that its editor gave it. */
export class Uris {
  private readonly openPaths = new Map<string, string>();
  private readonly openUris = new Map<string, string>();
  /** Both ways, for the files that we have named to the client. Each check of the home converts them all again. */
  private readonly paths = new Map<string, string>();
  private readonly uris = new Map<string, string>();

  constructor(private readonly platform: PlatformPath = nativePaths) {}

  /** Nothing for another URI of an open document, so that its problems are not listed twice. */
  pathOf(uri: string): string | undefined {
    const open = this.openPaths.get(uri);
    if (open) return open;
    const path = this.paths.get(uri) ?? this.parse(uri);
    return path && !this.openUris.has(path) ? path : undefined;
  }

  uriOf(path: string): string {
    let uri = this.openUris.get(path) ?? this.uris.get(path);
    if (!uri) {
      if (this.uris.size === MOST_KEPT) for (const cache of [this.uris, this.paths]) cache.clear();
      this.uris.set(path, (uri = URI.file(path).toString()));
      this.paths.set(uri, path);
    }
    return uri;
  }

  /** Finds an open document's file, for the first time or again. Returns the URI that we gave it while it was closed. */
  open(uri: string): string | undefined {
    this.close(uri);
    const given = this.parse(uri);
    if (!given) return undefined;
    const path = asStored(given);
    this.openPaths.set(uri, path);
    this.openUris.set(path, uri);
    return this.uris.get(path);
  }

  close(uri: string): void {
    const path = this.openPaths.get(uri);
    if (!path) return;
    this.openPaths.delete(uri);
    this.openUris.delete(path);
    for (const [other, itsPath] of this.openPaths) if (itsPath === path) this.openUris.set(path, other);
  }

  private parse(uri: string): string | undefined {
    const { scheme, fsPath } = URI.parse(uri);
    return scheme === 'file' ? canonical(fsPath, this.platform) : undefined;
  }

  /** Empty for a span in the outline that stands in for a DSH that is not installed. */
  locations(spans: readonly Span[]): Location[] {
    return spans
      .filter(({ file }) => file.path)
      .map((span) => ({ uri: this.uriOf(span.file.path), range: rangeOf(span) }));
  }

  diagnostic({ at, severity, rule, message, related = [] }: Finding): Diagnostic {
    return {
      range: rangeOf(at),
      severity: (SEVERITIES.indexOf(severity) + 1) as DiagnosticSeverity,
      source: 'dsh',
      code: rule,
      codeDescription: { href: `${RULES_PAGE.toString()}#${rule}` },
      message,
      relatedInformation: related.flatMap((item) =>
        this.locations([item.at]).map((location) => ({ location, message: item.message })),
      ),
    };
  }
}
