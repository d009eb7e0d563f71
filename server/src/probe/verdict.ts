import { fromRow } from '../features/preview/from-row';
import { sourceOfSection, renderSection } from '../features/preview/sections';
import { skillsFor } from '../features/preview/skills';
import type { ExactPreview, FromRow, PreviewSection } from '../features/preview/types';
import type { Preset } from '../model/home/preset';
import type { Instance } from '../model/rows/instance';
import type { PresetReport } from './messages';
import { instanceOf, ownerOfTool, remarksOn, type Remark } from './remarks';

export type { Remark };

/** What the real DSH made of a preset. */
export interface Verdict {
  readonly ok: boolean;
  /** Where it failed. */
  readonly phase?: string;
  readonly remarks: readonly Remark[];
  /** Why DSH could not be asked. `ok` is then false. */
  readonly notChecked?: string;
  /** The environment variables that were given stand-in values. */
  readonly placeholders?: readonly string[];
  readonly exact?: ExactPreview;
}

export function verdictOf(preset: Preset, report: PresetReport, stderr: string): Verdict {
  const { failure } = report;
  const remarks = remarksOn(preset, report, stderr);
  return failure ? { ok: false, phase: failure.phase, remarks } : { ok: true, remarks, exact: exactOf(preset, report) };
}

/** DSH lists tools as their rows happen to start. */
const lineOf = ({ isOnHost, at }: FromRow): number => (isOnHost ? -1 : (at?.range.start.line ?? 0));

function exactOf(preset: Preset, report: PresetReport): ExactPreview {
  const { variables = {}, sections = [], tools = [], modelTools = [], skills = [], modelSkills = [] } = report;
  const { mount } = preset;
  const sourceOf = (instance: Instance | undefined): FromRow =>
    instance ? fromRow(instance, mount) : { row: '', isOnHost: true };
  const expected = skillsFor(preset);
  const hasSkillTool = tools.some(({ name }) => name === 'skill');
  // DSH lists an excluded skill, and leaves it out of the model's catalog.
  const excluded = new Set(expected.filter(({ isForModel }) => !isForModel).map(({ name }) => name));
  return {
    variables,
    sections: sections.flatMap(({ name, order = null, row, text: written }): PreviewSection[] => {
      const text = renderSection(written, variables, preset);
      // DSH credits a section that is added through the agent to the agent's own row.
      const foreseen = mount.visible('section').findLast((item) => item.name === name && item.by.enabled)?.by;
      const named = row && instanceOf(preset, { ...row, registers: [{ kind: 'section', name }] });
      const by = (row?.inPreset ? named : foreseen) ?? named;
      const source = by ? sourceOfSection(by, written, mount) : sourceOf(by);
      return text ? [{ ...source, name, order, text, size: text.length, status: 'sent' }] : [];
    }),
    text: report.prompt ?? '',
    tools: tools
      .map((tool) => ({
        ...sourceOf(ownerOfTool(preset, report, tool.name)),
        ...tool,
        size: JSON.stringify(tool).length,
        isSure: true,
        isDirect: modelTools.some(({ name }) => name === tool.name),
      }))
      .toSorted((a, b) => lineOf(a) - lineOf(b)),
    skills: skills.map((name) => ({
      source: '',
      ...expected.find((skill) => skill.name === name),
      name,
      isForModel: hasSkillTool && modelSkills.includes(name) && !excluded.has(name),
    })),
  };
}
