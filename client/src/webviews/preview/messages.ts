import type { FileLocation, Preview, PreviewOptions, Verdict } from '../../../../server/src/protocol/messages';

export interface PresetView {
  readonly preview: Preview;
  /** What DSH itself said, for as long as nothing has changed since. */
  readonly verdict?: Verdict;
  readonly releases: readonly string[];
  readonly canVerify: boolean;
}

/** All that the page shows. The extension sends it whole after each change. */
export type View = PresetView | { readonly problem: string };

/** What is being previewed. The page keeps it for when the window is restored. */
export interface State {
  readonly preset: string;
  readonly options: PreviewOptions;
}

export interface ToPage {
  readonly view: View;
  readonly state: State;
}

export type Action =
  | { readonly kind: 'ready' | 'verify' | 'compare' | 'dismiss-verdict' }
  | { readonly kind: 'reveal'; readonly at: FileLocation }
  | { readonly kind: 'choose'; readonly options: PreviewOptions }
  | { readonly kind: 'copy'; readonly text: string };
