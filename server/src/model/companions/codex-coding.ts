import { t } from '@vscode/l10n';
import { own } from '../../base/collections';
import { dsh, type Registration } from '../../release/catalog';
import { choice, flag, list, object, text, union, type Schema } from '../../schema/schema';
import { stringsOf } from '../code/packages';
import type { Companion } from './companion';

// Source: ygzhang-lab/dsh-plugin-codex-coding, src/config.ts and src/preset.ts, at c466ae5.

const SETTINGS = 'dsh-plugin-codex-coding';
const PRESET = `${SETTINGS}/preset`;
const SERVICE = 'dshCoding';

/** The items of `disabledPlugins` that have an effect. */
const TOOLS_OF: Readonly<Record<string, readonly string[]>> = {
  [dsh('tool-fs-search')]: ['glob', 'grep'],
  [dsh('tool-jobs')]: ['job_output', 'job_list', 'job_kill'],
  [dsh('tool-web')]: ['web_search', 'web_fetch'],
  [dsh('tool-skill')]: ['skill'],
};

const named = (kind: Registration['kind'], ...names: string[]): Registration[] => names.map((name) => ({ kind, name }));

function settings(): Schema {
  const hideable = Object.entries(TOOLS_OF).map(([value, tools]): Schema => ({
    type: 'const',
    value,
    doc: t('Hides {0}.', tools.join(', ')),
  }));
  return object({
    reasoning: choice(['auto', 'low', 'high', 'max'], {
      default: 'auto',
      doc: t('How hard the model thinks. `auto` picks for each turn; a fixed level beats any choice in a session.'),
    }),
    localSkills: flag({ default: true, doc: t('Offers the `skill` tool.') }),
    language: choice(['auto', 'zh', 'en'], {
      default: 'auto',
      doc: t("The language of replies. `auto` tries DSH's interface, then the system, then the locale variables."),
    }),
    disabledPlugins: list(union([...hideable, text()], { ignoresOthers: true }), {
      default: [],
      doc: t('Plugins whose tools are hidden from new agents. Their rows stay mounted.'),
    }),
  });
}

export const codexCoding: Companion = {
  plugins: () => ({
    [SETTINGS]: {
      description: t('The settings of the Codex Coding preset.'),
      config: settings(),
      inject: [],
      registers: named('service', SERVICE),
      plane: 'host',
    },
    [PRESET]: {
      description: t('The working contract and the tools of Codex Coding.'),
      inject: [SERVICE],
      registers: [
        { kind: 'section', name: 'coding:contract', order: 10 },
        ...named('context', 'coding:language', 'coding:workflow'),
        ...named('tool', 'coding_context', 'coding_reasoning', 'coding_mode', 'apply_patch'),
        ...named('command', 'workflow'),
      ],
      plane: 'preset',
      skillFolder: 'skills',
    },
  }),

  hiddenTools(preset) {
    const [settingsRow] = preset.withName(PRESET).flatMap(({ row }) => preset.providers(SERVICE, row));
    const { disabledPlugins, localSkills } = settingsRow?.config ?? {};
    const hidden = [...stringsOf(disabledPlugins), ...(localSkills === false ? [dsh('tool-skill')] : [])];
    return hidden.flatMap((name) => own(TOOLS_OF, name) ?? []);
  },
};
