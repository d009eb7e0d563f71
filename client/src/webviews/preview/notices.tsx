import { t } from '@vscode/l10n';
import type { VNode } from 'preact';
import type { Preview, Remark, Verdict } from '../../../../server/src/protocol/messages';
import { Link, Notice, RowLink } from './parts';
import { goingTo, send } from './send';

const SHOWN_ERRORS = 3;

/** What DSH said, or failing that the errors that we can see, and the rows that we cannot see into. */
export function Notices({ preview, verdict }: { preview: Preview; verdict: Verdict | undefined }): VNode {
  const errors = verdict && !verdict.ok && !verdict.notChecked ? [] : preview.errors;
  return (
    <>
      <div role="status">{verdict && <VerdictNotice {...verdict} />}</div>
      {errors.slice(0, SHOWN_ERRORS).map((error, index) => (
        <RemarkNotice key={index} severity="error" {...error} />
      ))}
      {errors.length > SHOWN_ERRORS && <p class="aside">{t('More errors: {0}', errors.length - SHOWN_ERRORS)}</p>}
      {preview.unknown.length > 0 && (
        <details class="notice plain">
          <summary>{t('Rows that may add more than is shown: {0}', preview.unknown.length)}</summary>
          {preview.unknown.map(({ reason, ...source }, index) => (
            <p key={index}>
              <RowLink {...source} /> {reason}
            </p>
          ))}
        </details>
      )}
    </>
  );
}

function VerdictNotice({ ok, exact, notChecked, remarks, placeholders = [] }: Verdict): VNode {
  const [tone, outcome] = notChecked
    ? (['warning', t('This preset was not checked.')] as const)
    : ok
      ? (['good', t('DSH mounts this preset.')] as const)
      : (['error', t('DSH rejects this preset.')] as const);
  return (
    <>
      <Notice tone={tone}>
        <p>
          <strong>{outcome}</strong>{' '}
          {exact ? t('The prompt, tools and skills below are exactly what it gave.') : notChecked}{' '}
          <button class="link" onClick={() => send({ kind: 'dismiss-verdict' })}>
            {exact ? t('Back to the live preview') : t('Dismiss')}
          </button>
        </p>
        {placeholders.length > 0 && <p class="aside">{t('Given placeholder values: {0}', placeholders.join(', '))}</p>}
      </Notice>
      {remarks.map((remark, index) => (
        <RemarkNotice key={index} {...remark} />
      ))}
    </>
  );
}

function RemarkNotice({ severity, message, row, at }: Remark): VNode {
  return (
    <Notice tone={severity}>
      <p class="message" onClick={goingTo(at)}>
        {at && (
          <Link at={at} class="row">
            {row ?? t('Line {0}', at.range.start.line + 1)}
          </Link>
        )}{' '}
        {message}
      </p>
    </Notice>
  );
}
