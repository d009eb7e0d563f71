import { t } from '@vscode/l10n';
import type { Preview } from '../features/preview/types';
import { colors, paint, print, safe } from './output';

export function previewAsJson({ sections, tools, skills, ...rest }: Preview, isExact: boolean): object {
  const brief = ({ name, order, text, row, reason }: Preview['sections'][number]): object => ({
    name,
    order,
    text,
    row,
    reason,
  });
  const having = (...statuses: string[]): object[] =>
    sections.filter(({ status }) => statuses.includes(status)).map(brief);
  const names = (items: readonly { name: string }[]): string[] => items.map(({ name }) => name).toSorted();
  return {
    ...rest,
    sections: having('sent', 'fails'),
    tools: names(tools.filter(({ isSure }) => isSure)),
    skills: names(skills.filter(({ isForModel }) => isForModel)),
    userOnlySkills: names(skills.filter(({ isForModel }) => !isForModel)),
    conditional: { sections: having('maybe', 'later'), tools: names(tools.filter(({ isSure }) => !isSure)) },
    discarded: having('discarded'),
    modelTools: tools.filter(({ isSure, isDirect }) => isSure && isDirect).map(({ name }) => name),
    toolSchemas: isExact
      ? tools.map(({ name, description, parameters }) => ({ name, description, parameters }))
      : undefined,
  };
}

export function printPreview({ sections, tools, skills, subagents, unknown }: Preview): void {
  for (const { name, title, order, row, text, status, reason } of sections) {
    print(colors.cyan(`── ${safe(title || name)} · ${order ?? '?'} · ${safe(row)}`));
    if (reason) print(paint(status === 'fails' ? 'error' : 'hint', safe(reason)));
    if (status !== 'discarded' && status !== 'later')
      print(text === null ? colors.dim(t('(known only when DSH runs)')) : safe(text));
    print();
  }
  const list = (title: string, names: readonly string[]): void =>
    print(`${colors.bold(safe(title))}: ${safe(names.join(', ')) || colors.dim(t('none'))}`);
  list(
    t('Tools'),
    tools.map(({ name, isSure }) => (isSure ? name : `${name}?`)),
  );
  list(
    t('Skills'),
    skills.filter(({ isForModel }) => isForModel).map(({ name }) => name),
  );
  for (const { tool, tools: own, extraTools } of subagents)
    if (own) list(t('Tools of {0}', tool), [...own, ...extraTools]);
  for (const { row, reason } of unknown) print(colors.dim(`${safe(row)}: ${reason}`));
}
