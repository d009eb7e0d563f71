import { t } from '@vscode/l10n';
import { ROLES } from '../../release/roles';
import { get, pairOf, spanOf } from '../../yaml/nodes';
import { changeTo, guess } from '../fixes';
import type { Rule } from '../rule';

export const promptDiscarded: Rule = {
  code: 'prompt-discarded',
  about:
    '`complete: true` makes the persona the whole prompt. That is reported when it drops text the author wrote, or the SDK that Code Mode depends on.',
  tree({ mount, report }) {
    const persona = mount.withName(ROLES.persona).find(({ config }) => config.complete === true);
    const config = persona?.row.get('config');
    const complete = pairOf(config, 'complete');
    if (!persona || !complete) return;
    const sections = mount
      .registered('section')
      .filter(({ by, name }) => by !== persona || (name.endsWith('suffix') && persona.config.suffix));
    const authored = sections.filter(
      ({ by, name }) => by === persona || by.module.kind === 'file' || name === 'tools:sdk' || name === 'plan:policy',
    );
    if (authored.length === 0) return;
    // Some presets start bare on purpose, and have a plugin of their own rebuild the prompt later.
    const isDeliberate =
      mount.running.some(({ module, isOpen }) => module.kind !== 'package' && isOpen) ||
      authored.every(({ name }) => name === 'plan:policy');
    report({
      at: spanOf(complete),
      severity: isDeliberate ? 'information' : 'warning',
      message: t(
        'This makes the persona the whole prompt, so the model never sees: {0}.',
        authored.map(({ name }) => name).join(', '),
      ),
      related: authored.map(({ by, name }) => ({
        at: (by === persona && get(config, 'suffix')) || by.row.head,
        message: t('Adds {0}', name),
      })),
      fixes: [guess(changeTo(complete.value, false))],
    });
  },
};
