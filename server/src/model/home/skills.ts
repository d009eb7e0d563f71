import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import { isRecord, own } from '../../base/collections';
import { derived } from '../../base/memo';
import { isWithin, upwardFrom } from '../../base/paths';
import { ROLES } from '../../release/roles';
import { SKILL_NAME } from '../../schema/formats';
import type { Span } from '../../yaml/nodes';
import type { SourceFile } from '../../yaml/source-file';
import { strictErrorOf } from '../../yaml/strict';
import { packageNameOf, stringsOf } from '../code/packages';
import type { Files } from '../files';
import type { Preset } from './preset';

export const SKILL_FILE = 'SKILL.md';
const SKILL_FLAGS = ['disable-model-invocation', 'user-invocable'] as const;
export type SkillFlag = (typeof SKILL_FLAGS)[number];

/** Spellings that make DSH drop a skill, with the flag that replaced each. */
export const RETIRED_SKILL_KEYS: Readonly<Record<string, SkillFlag>> = {
  disableModelInvocation: 'disable-model-invocation',
  modelInvocable: 'disable-model-invocation',
  userInvocable: 'user-invocable',
};

const FLAG_WORDS: Record<string, boolean> = {
  true: true,
  yes: true,
  on: true,
  1: true,
  false: false,
  no: false,
  off: false,
  0: false,
};

export function readFlag(value: unknown): boolean | undefined {
  return typeof value === 'object' ? undefined : own(FLAG_WORDS, String(value).toLowerCase());
}

export type SkillDefect =
  | { readonly kind: 'no-front-matter' }
  | { readonly kind: 'syntax'; readonly at: Span; readonly message: string }
  | { readonly kind: 'missing' | 'bad-name' | 'bad-flag' | 'retired-key'; readonly key: string };

export interface Skill {
  readonly file: SourceFile;
  /** From its front matter, or failing that its path. */
  readonly name: string;
  readonly description: string | undefined;
  readonly modelInvocable: boolean;
  readonly userInvocable: boolean;
  /** DSH silently drops a skill that has any. */
  readonly defects: readonly SkillDefect[];
}

function defectsOf(file: SourceFile, data: Record<string, unknown>): SkillDefect[] {
  if (!file.frontMatter) return [{ kind: 'no-front-matter' }];
  const error = strictErrorOf(file);
  if (error) return [{ kind: 'syntax', ...error }];
  // DSH can read what we cannot, such as an unknown tag.
  if (file.yaml.problems.length > 0) return [];
  const keysAt = {
    missing: ['name', 'description'].filter((key) => !textOf(data[key])),
    'bad-name': SKILL_NAME.test(textOf(data.name) ?? 'a') ? [] : ['name'],
    'bad-flag': SKILL_FLAGS.filter((key) => key in data && readFlag(data[key]) === undefined),
    'retired-key': Object.keys(RETIRED_SKILL_KEYS).filter((key) => key in data),
  };
  return Object.entries(keysAt).flatMap(([kind, keys]) =>
    keys.map((key) => ({ kind: kind as keyof typeof keysAt, key })),
  );
}

const textOf = (value: unknown): string | undefined => (typeof value === 'string' && value) || undefined;

export const readSkill = derived((file: SourceFile): Skill => {
  const { value } = file.yaml.root ?? {};
  const data = isRecord(value) ? value : {};
  return {
    file,
    name: textOf(data.name) ?? basename(skillLocation(file.path), '.md'),
    description: textOf(data.description),
    modelInvocable: readFlag(data['disable-model-invocation']) !== true,
    userInvocable: readFlag(data['user-invocable']) !== false,
    defects: defectsOf(file, data),
  };
});

/** The folder that a skill owns, or its one file. */
export function skillLocation(path: string): string {
  return basename(path) === SKILL_FILE ? dirname(path) : path;
}

export function skillsIn(files: Files, root: string): Skill[] {
  return files.list(root).flatMap(({ name, kind }) => {
    if (name === '.system' || (kind !== 'directory' && !name.endsWith('.md'))) return [];
    const file = files.read(kind === 'directory' ? join(root, name, SKILL_FILE) : join(root, name));
    return file ? [readSkill(file)] : [];
  });
}

export interface SkillRoot {
  readonly path: string;
  readonly origin: 'project' | 'preset' | 'custom' | 'home' | 'agents' | 'bundled';
}

export const ownSkillRoot = (preset: Preset): string => join(preset.directory, 'skills');

/** The folders that a preset's rows load skills from, strongest first. */
export function skillRoots(preset: Preset): SkillRoot[] {
  const { files, directory, userHome, project } = preset.host.setup;
  const { mount } = preset;
  const top = project && ([...upwardFrom(project)].find((folder) => files.kind(join(folder, '.git'))) ?? project);
  const roots = [...mount.withName(ROLES.skillSource), ...(mount.host?.withName(ROLES.skillSource) ?? [])].flatMap(
    ({ config }) => {
      const at = (origin: SkillRoot['origin'], folders: unknown, ...rest: string[]): SkillRoot[] =>
        stringsOf(folders)
          .filter(isAbsolute)
          .map((folder) => {
            const path = resolve(folder, ...rest);
            return { path, origin: origin === 'custom' && isWithin(preset.directory, path) ? 'preset' : origin };
          });
      const usual = config.includeDefaultRoots === false ? () => [] : at;
      return [
        ...usual('project', top, '.dsh', 'skills'),
        ...usual('project', top, '.agents', 'skills'),
        ...at('custom', config.customSkillDirs),
        ...usual('home', config.dshHome ?? directory, 'skills'),
        ...usual('agents', config.agentsHome ?? join(userHome, '.agents'), 'skills'),
        ...at('bundled', config.bundledSkillDir),
      ];
    },
  );
  for (const { row, plugin } of mount.running) {
    const owner = plugin?.skillFolder && preset.host.findPackage(packageNameOf(row.name ?? ''));
    if (owner) roots.push({ path: join(owner.directory, plugin.skillFolder), origin: 'bundled' });
  }
  return roots.filter((root, index) => roots.findIndex(({ path }) => path === root.path) === index);
}

export interface PresetSkill extends Skill {
  readonly root: SkillRoot;
  /** `unreachable` is a skill in the preset's own folder that no row points to. */
  readonly status: 'loaded' | 'shadowed' | 'invalid' | 'unreachable';
}

export function skillsOf(preset: Preset): PresetSkill[] {
  const roots = skillRoots(preset);
  const ownRoot: SkillRoot = { path: ownSkillRoot(preset), origin: 'preset' };
  const taken = new Set<string>();
  const statusOf = ({ name, defects }: Skill, root: SkillRoot): PresetSkill['status'] => {
    if (defects.length > 0) return 'invalid';
    if (root === ownRoot) return 'unreachable';
    if (taken.has(name)) return 'shadowed';
    taken.add(name);
    return 'loaded';
  };
  return (roots.some(({ path }) => path === ownRoot.path) ? roots : [...roots, ownRoot]).flatMap((root) =>
    skillsIn(preset.host.setup.files, root.path).map((skill) => ({ ...skill, root, status: statusOf(skill, root) })),
  );
}
