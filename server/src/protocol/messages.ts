import type { Options } from '../workspace/options';
import type { QUERIES } from '../workspace/queries';

// All that the client imports from the server: types, and a few names.

export type { Place, Question } from '../edits/operations/operation';
export type { Effect } from '../edits/plan';
export type { FileDiff } from '../features/diff';
export type { FileLocation } from '../features/location';
export type { Operation } from '../features/operations';
export type { PresetDetails, PresetSummary } from '../features/preset-summary';
export type * from '../features/preview/types';
export type { Subject, TreeItem } from '../features/tree/item';
export type { Schema } from '../schema/schema';
export type { Remark, Verdict } from '../probe/verdict';
export type { Request, Result } from '../workspace/perform';
export type { Status } from '../workspace/workspace';
export type { Options };

type Queries = typeof QUERIES;
export type QueryName = keyof Queries;
export type ParamsOf<Name extends QueryName> = Parameters<Queries[Name]>[1];
export type AnswerTo<Name extends QueryName> = Awaited<ReturnType<Queries[Name]>>;

/** Every request of ours is this one method, with the query's name beside its parameters. */
export const QUERY = 'dsh/query';
export interface Query {
  readonly name: QueryName;
  readonly params: unknown;
}

/** Sent with a `Status` whenever what the views show may have changed. */
export const CHANGED = 'dsh/changed';

/** The error code of a request that was refused for a reason that the user can read. */
export const REFUSED = -32_803;

/** The language of compositions and patches in our own extension. */
export const LANGUAGE_ID = 'dsh-cordis';

/** A preset's prompt as a Markdown document. The URI's query is the preset's key. */
export const PROMPT_SCHEME = 'dsh-prompt';
/** With this authority, it is a prompt section's body instead, and the query is the section's key. */
export const SECTION_AUTHORITY = 'section';

export interface InitializationOptions extends Options {
  /** Set by our own extension, which has the commands that code lenses call. */
  readonly isOurClient?: boolean;
  readonly isTrusted?: boolean;
}
