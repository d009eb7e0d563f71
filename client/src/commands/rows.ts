import { t } from '@vscode/l10n';
import { parseArgsStringToArgv as wordsOf } from 'string-argv';
import { QuickPickItemKind } from 'vscode';
import type { AnswerTo, Operation } from '../../../server/src/protocol/messages';
import type { Command } from '../app';
import { input, notBlank, pick, pickSeveral, type Choice } from '../ui';
import { currentPreset, presetChoices, presetOf, rowOf } from './targets';

function pluginChoices(heading: string, plugins: AnswerTo<'plugins'>): Choice<string>[] {
  return [
    { label: heading, kind: QuickPickItemKind.Separator, value: '' },
    ...plugins.map(({ name, description, tools }) => ({
      label: name.replace('@deepseek-ai/dsh-', ''),
      description: tools.join(', '),
      detail: description,
      value: name,
    })),
  ];
}

export const addPlugin: Command = async (app, subject) => {
  const preset = await presetOf(app, subject);
  const plugins = await app.server.ask('plugins', { preset });
  const chosen = await pick(t('Add a plugin'), [
    ...pluginChoices(
      t("In DSH's own presets"),
      plugins.filter(({ isUsual, isUsed }) => isUsual && !isUsed),
    ),
    ...pluginChoices(
      t('Others'),
      plugins.filter(({ isUsual, isUsed }) => !isUsual && !isUsed),
    ),
    ...pluginChoices(
      t('Already in this preset'),
      plugins.filter(({ isUsed }) => isUsed),
    ),
    { label: `$(edit) ${t('Another module…')}`, alwaysShow: true, value: '' },
  ]);
  const module =
    chosen || (await input(t('A package name, or a path such as ./tool.mjs'), { validateInput: notBlank }));
  await app.changes.makeAndOpen({ name: 'addRow', args: { preset, module: module.trim() } });
};

export const toggleRow: Command = async (app, subject) => {
  const { preset, row, isOn } = await rowOf(app, subject);
  await app.changes.make({ name: 'switchPresetRow', args: { preset, row, on: !isOn } });
};

export const removeRow: Command = async (app, subject) => {
  const { preset, row } = await rowOf(app, subject);
  await app.changes.makeUndoable({ name: 'removeRow', args: { preset, row } });
};

export const newPlugin: Command = async (app, subject) => {
  const preset = await presetOf(app, subject);
  const template = await pick(t('New local plugin'), [
    { label: t('Tool'), detail: t('Something that the model can call.'), value: 'tool' as const },
    { label: t('Prompt section'), detail: t('Text that is added to the system prompt.'), value: 'section' as const },
    { label: t('Guard'), detail: t('Blocks the tools that you choose.'), value: 'guard' as const },
  ]);
  const tools = template === 'guard' ? await pickTools((await app.server.ask('preset', { preset })).tools) : undefined;
  const creating = (name: string): Operation => ({ name: 'newPlugin', args: { preset, template, name, tools } });
  const name = await app.changes.askFor(t('Name of the plugin'), creating, { value: `my-${template}` });
  await app.changes.makeAndOpen(creating(name));
};

function pickTools(tools: readonly string[]): Promise<string[]> {
  return pickSeveral(
    t('Tools to block'),
    tools.map((value) => ({ label: value, value })),
  );
}

export const addMcpServer: Command = async (app, subject) => {
  const everywhere = { label: t('The host'), detail: t('Every preset gets its tools.'), value: undefined };
  const preset =
    subject.folder === 'host'
      ? undefined
      : ((await currentPreset(app, subject)) ??
        (await pick(t('Add an MCP server to'), [
          ...(await presetChoices(app, ({ editable }) => editable)),
          everywhere,
        ])));
  const adding = (name: string, target: string[], variables?: string[]): Operation => ({
    name: 'addMcpServer',
    args: { preset, name, target, variables },
  });
  const name = await app.changes.askFor(t('MCP server (1/3): its name'), (text) => adding(text, ['node']), {
    prompt: t('It becomes part of the names of its tools.'),
  });
  const target = wordsOf(
    await input(t('MCP server (2/3): its command or URL'), {
      placeHolder: 'npx -y @modelcontextprotocol/server-memory',
      validateInput: notBlank,
    }),
  );
  const withVariables = (text: string): Operation => adding(name, target, text.split(/[\s,]+/).filter(Boolean));
  const variables = await app.changes.askFor(
    t('MCP server (3/3): environment variables that it needs'),
    withVariables,
    {
      prompt: t('Names only, or leave it empty. DSH reads the values from its own environment.'),
    },
  );
  await app.changes.makeAndOpen(withVariables(variables));
};
