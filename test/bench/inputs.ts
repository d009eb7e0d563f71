import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PATCH, PRESET, TestHome } from '../support/home';
import { DSH } from '../support/places';

// Inputs come from DSH's own presets, which the code was not tuned to.

const shipped = (id) =>
  readFileSync(join(DSH, 'node_modules/@deepseek-ai/dsh/config/agent-presets', id, 'agent.cordis.yml'), 'utf8');
const upgraded = (text) =>
  text.replace('    text: ', '    prefix: ').replaceAll('workflow-worker-thread', 'workflow-ptc');
const indented = (text, width) => text.replaceAll(/^(?=.)/gm, ' '.repeat(width));

/** The row to type in. Its value is wrong until `x` becomes a digit. */
export const PROBE =
  "- id: probe\n  name: '@deepseek-ai/dsh-tool-str-replace-editor'\n  config:\n    maxOutputChars: x\n    \n";

/** `standard`, and copies of it parked in groups that are off. */
export function scaledPreset(scale) {
  const parked = (number) =>
    `- id: copy-${number}\n  name: cordis:group\n  group: true\n  disabled: true\n  config:\n` +
    indented(shipped('standard').replaceAll(/- id: (\S+)/g, `- id: $1-${number}`), 4);
  return [shipped('standard'), ...Array.from({ length: scale - 1 }, (_, number) => parked(number)), PROBE].join('\n');
}

/** A home of `count` presets, each with metadata and a skill. The one called `mine` ends with `PROBE`. */
export function homeOf(count, mine = scaledPreset(1)) {
  const presets = Array.from({ length: count - 1 }, (_, number) => {
    const folder = `.agent-presets/p${number}`;
    return {
      [`${folder}/agent.cordis.yml`]: `# Preset ${number}\n${shipped(['standard', 'code', 'minimal'][number % 3])}`,
      [`${folder}/preset.yml`]: `name: Preset ${number}\n`,
      [`${folder}/skills/s${number}/SKILL.md`]: `---\nname: s${number}\ndescription: Skill ${number}\n---\nSteps.\n`,
    };
  });
  return TestHome.withDsh({
    ...Object.assign({}, ...presets),
    [PRESET]: mine,
    [PATCH]: "- insert:\n    - id: extra\n      name: '~tool-ask-user'\n",
    'cordis.patch.yml': '- id: extra\n  disabled: true\n',
  });
}

/** A patch that declares `count` presets; the last ends with `PROBE`. */
export function declaring(count) {
  const declaration = (number) =>
    `- insert:\n    - id: preset-p${number}\n      name: '@deepseek-ai/dsh-agent-preset'\n      config:\n        id: p${number}\n        plugins:\n` +
    indented(upgraded(number === count - 1 ? scaledPreset(1) : shipped('standard')), 10);
  return Array.from({ length: count }, (_, number) => declaration(number)).join('');
}
