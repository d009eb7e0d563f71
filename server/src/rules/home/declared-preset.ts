import { t } from '@vscode/l10n';
import { PRESET_ID } from '../../schema/formats';
import { get } from '../../yaml/nodes';
import type { Rule } from '../rule';

export const declaredPreset: Rule = {
  code: 'declared-preset',
  about:
    "From 0.1.7: two declarations share a preset id, an id is not lower-case letters, digits and hyphens, or a preset is declared in the home's patch, where profiles without a preset registry would wait for one.",
  tree({ home, host, preset: within, report }) {
    if (within || !home.setup.release.declaresPresets) return;
    const declared = home.declaredIn(host).filter(({ isActive }) => isActive);
    const firsts = new Map(declared.toReversed().map((preset) => [preset.id, preset]));
    for (const preset of declared.filter(({ metadata }) => get(metadata, 'id'))) {
      const { id, head } = preset;
      const first = firsts.get(id);
      if (first && first !== preset) {
        const message = t(
          'A preset "{0}" is already declared, and DSH refuses a second. To change that one, patch the row "{1}".',
          id,
          first.declaration.row.label,
        );
        report({
          at: head,
          severity: 'warning',
          message,
          related: [{ at: first.head, message: t('Declared here first') }],
        });
      } else if (!PRESET_ID.test(id)) {
        report({
          at: head,
          severity: 'information',
          message: t('An id should hold only lower-case letters, digits and hyphens.'),
        });
      } else if (head.file.path === home.patchPath) {
        report({
          at: head,
          severity: 'information',
          message: t(
            "Not every profile has a preset registry; in the others this row would wait for ever. Declare it in the profile's patch.",
          ),
        });
      }
    }
  },
};
