import { t } from '@vscode/l10n';
import { memo } from '../base/memo';
import { ANY, constant, dict, flag, list, number, object, text, union, type Schema } from './schema';

export const PRESET_ID = /^[a-z0-9][a-z0-9-]*$/;
export const SKILL_NAME = /^[a-z0-9]+(?:-[a-z0-9]+)*$/;

type Format = 'row' | 'entry' | 'rows' | 'entries' | 'metadata' | 'skill';

/** DSH's own file formats. They are built on first use, once the language is known. */
export const formats = memo((): Readonly<Record<Format, Schema>> => {
  const rows = list(ANY, { role: 'rows' });
  const service = text({ role: 'service' });
  const shared = {
    config: { ...ANY, doc: t("The plugin's options, or a group's list of rows.") },
    disabled: flag({
      role: 'gate',
      default: false,
      doc: t(
        'Turns the row off, or a group with all its rows. Any text counts as true; write a condition with `!!js`.',
      ),
    }),
    group: flag({ doc: t('Marks `config` as a list of rows, so that DSH checks them and patches can reach them.') }),
    isolate: dict(union([constant(true), text()]), {
      keyRole: 'service',
      doc: t(
        'Gives this row and those inside it their own copy of each named service: `true` for a private realm, or a label to share one. A service that a preset provides must be isolated.',
      ),
    }),
    inject: union([list(service), dict(ANY, { keyRole: 'service' })], {
      doc: t('More services to wait for before this row starts.'),
    }),
    intercept: dict(ANY, { keyRole: 'service', doc: t('Options for the services that this row uses.') }),
  };
  return {
    rows,
    entries: list(ANY, { role: 'entries' }),
    row: object({
      id: text({
        doc: t('Names the row. It must be unique in its file, nested rows included; DSH makes one up if it is absent.'),
      }),
      name: text({
        role: 'module',
        required: true,
        doc: t('The plugin to load: a package, a file such as `./tool.mjs`, or `cordis:group`.'),
      }),
      ...shared,
    }),
    entry: object({
      id: text({
        role: 'target',
        doc: t('The host row to change, or with `insert` the group to add to. Rows of a preset are out of reach.'),
      }),
      insert: { ...rows, doc: t('Rows to add to the host.') },
      name: text({
        role: 'module',
        doc: t('A guard: the entry is skipped unless the row loads this plugin. It cannot swap the plugin.'),
      }),
      ...shared,
      config: { ...ANY, doc: t("Replaces the row's whole config. Keys that are left out go back to their defaults.") },
    }),
    metadata: object({
      name: text({ doc: t("The name in DSH's preset picker. The id is the folder's name.") }),
      description: text({ doc: t("One sentence for DSH's preset picker.") }),
      order: number({ doc: t('Sorts the picker, lowest first. Presets without one come last.') }),
    }),
    skill: object({
      name: text({
        required: true,
        pattern: { source: SKILL_NAME.source },
        doc: t('What the skill is called: lower-case words joined by hyphens.'),
      }),
      description: text({
        required: true,
        min: 1,
        doc: t('What the skill does. The model chooses skills by this text.'),
      }),
      whenToUse: text({ doc: t('When the model should load the skill.') }),
      metadata: dict(ANY, { doc: t('Data for other tools.') }),
      'disable-model-invocation': flag({ default: false, doc: t('Hides the skill from the model.') }),
      'user-invocable': flag({ default: true, doc: t('Lets the user call the skill as a slash command.') }),
    }),
  };
});
