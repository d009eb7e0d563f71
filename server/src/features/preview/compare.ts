import { t } from '@vscode/l10n';
import type { Home } from '../../model/home/home';
import type { Preset } from '../../model/home/preset';
import { masked } from '../../model/secrets';
import { renderBlock } from '../../yaml/render';
import { preview } from './preview';

/** A preset's rows, tools and prompt in one layout, so that a text diff of two shows only what differs to DSH. */
export function comparisonText(home: Home, preset: Preset): string {
  const { tools, skills, sections } = preview(home, preset);
  const prompt = sections
    .filter(({ status }) => status !== 'discarded')
    .map(({ name, text }) => [name, text ?? t('(known only when DSH runs)')]);
  return `${renderBlock({
    tools: tools.map(({ name }) => name).toSorted(),
    skills: skills.filter(({ isForModel }) => isForModel).map(({ name }) => name),
    prompt: Object.fromEntries(prompt),
    rows: masked(preset.list?.value ?? []),
  })}\n`;
}
