import { t } from '@vscode/l10n';
import { own } from '../../base/collections';
import { describeScope, SCOPES, type Audience, type Scope } from '../companions/prompt-profiles';
import { variableFaults } from '../prompt-faults';
import { fillIn } from '../variables';
import type { Library, Reference, Section } from './library';

/** Why the plugin leaves a section out without a word. The reasons are its own names. */
export interface Skip {
  readonly reason:
    | 'main-only-in-subagent'
    | 'subagents-only-outside-subagent'
    | 'unknown-scope'
    | 'section-not-found'
    | 'section-disabled'
    | 'empty-body'
    | 'interpolation-failed'
    | 'empty-after-interpolation';
  readonly message: string;
}

type Variables = Readonly<Record<string, string>>;

/** The first reason, in the plugin's order, for which a session would not get this section. */
export function skipOf(library: Library, reference: Reference, as: Audience, variables: Variables): Skip | undefined {
  return (
    skipByScope(reference.scope, as) ??
    skipForAll(library, reference) ??
    skipByText(library.sections.get(reference.id)?.body, variables)
  );
}

export function skipByScope(scope: string, as: Audience): Skip | undefined {
  const { reaches, otherwise } = own<{ reaches: readonly Audience[]; otherwise?: Skip['reason'] }>(SCOPES, scope) ?? {};
  return otherwise && !reaches?.includes(as)
    ? { reason: otherwise, message: describeScope(scope as Scope) }
    : undefined;
}

/** The reasons that hold whoever the agent is and whatever its variables are. */
export function skipForAll({ sections }: Library, { id, scope }: Reference): Skip | undefined {
  if (!Object.hasOwn(SCOPES, scope)) {
    const message = t('There is no scope "{0}"; there are {1}.', scope, Object.keys(SCOPES).join(', '));
    return { reason: 'unknown-scope', message };
  }
  const section = sections.get(id);
  if (!section) return { reason: 'section-not-found', message: t('No section has the id "{0}".', id) };
  return skipByState(section);
}

function skipByState({ id, state, body }: Section): Skip | undefined {
  if (state === 'off') return { reason: 'section-disabled', message: t('The section "{0}" is turned off.', id) };
  if (state === 'invalid')
    return { reason: 'section-not-found', message: t('The row of "{0}" has a mistake, so it does not start.', id) };
  return body?.trim() === '' ? { reason: 'empty-body', message: t('The section "{0}" is empty.', id) } : undefined;
}

export function skipByText(body: string | undefined, variables: Variables): Skip | undefined {
  if (!body?.includes('{{')) return undefined;
  const [fault] = variableFaults(body, Object.keys(variables));
  if (fault) return { reason: 'interpolation-failed', message: fault.message };
  return fillIn(body, variables).trim() === ''
    ? { reason: 'empty-after-interpolation', message: t('Nothing is left once its variables are filled in.') }
    : undefined;
}
