import { t } from '@vscode/l10n';
import type { Audience } from '../../model/companions/prompt-profiles';
import type { Preset } from '../../model/home/preset';
import { anchorsOf } from '../../model/prompt-profiles/anchors';
import { libraryOf, type Reference, type Section } from '../../model/prompt-profiles/library';
import { placed } from '../../model/prompt-profiles/placement';
import { skipOf, type Skip } from '../../model/prompt-profiles/skips';
import { get } from '../../yaml/nodes';
import { locate, type FileLocation } from '../location';
import { isComplete, ordered, promptText } from '../preview/sections';
import type { Preview, PreviewSection } from '../preview/types';
import { interpolate } from '../preview/variables';

export interface ProfilePreview extends Preview {
  readonly skipped: readonly (Skip & { readonly id: string; readonly title?: string; readonly at?: FileLocation })[];
  /** Why sessions would get less of the profile than is shown. */
  readonly warnings: readonly string[];
}

/** A preset's preview with a prompt profile's sections where the plugin puts them. */
export function withPromptProfile(base: Preview, preset: Preset, name: string, as: Audience): ProfilePreview {
  const library = libraryOf(preset.host);
  const profile = library.profiles.get(name) ?? library.profiles.require(name);
  const verdicts = profile.references.map((reference) => ({
    reference,
    skip: skipOf(library, reference, as, base.variables),
  }));
  // An anchor counts even while its text is empty.
  const assembly = ordered(preset, base.tools);
  const isDiscarded = assembly.some((item) => isComplete(item));
  const mayBeDiscarded = assembly.some((item) => isComplete(item) !== false);

  const shown = ({ id, order }: Reference): PreviewSection => {
    const { title, body, instance } = library.sections.get(id) as Section;
    const text = body === undefined ? null : interpolate(body, base.variables);
    return {
      row: instance.row.label,
      isOnHost: true,
      isAuthored: true,
      at: locate(get(instance.row.get('config'), 'body') ?? instance.row.head),
      name: `prompt-profile:${id}`,
      title,
      order,
      text,
      size: text?.length ?? null,
      ...(isDiscarded
        ? { status: 'discarded', reason: t('Discarded, because the persona has "complete: true".') }
        : mayBeDiscarded || !instance.enabled
          ? { status: 'maybe', reason: t('Depends on a condition that is decided when DSH starts.') }
          : { status: 'sent' }),
    };
  };
  const emitted = verdicts.flatMap(({ reference, skip }) => (skip ? [] : [reference]));
  const sections = placed(assembly, emitted, anchorsOf(preset.host)).flatMap((item) =>
    'by' in item
      ? base.sections.filter(({ name: own, row }) => own === item.name && row === item.by.row.label)
      : shown(item),
  );
  const warnings = [
    isDiscarded &&
      t('The persona of "{0}" has "complete: true", so DSH discards every section of the profile.', base.name),
    profile.state !== 'on' && t('"{0}" does not run, so sessions would not get it.', profile.title),
  ];
  return {
    ...base,
    sections,
    text: promptText(sections),
    skipped: verdicts.flatMap(({ reference: { id, node }, skip }) =>
      skip ? [{ id, title: library.sections.get(id)?.title, ...skip, at: locate(node) }] : [],
    ),
    warnings: warnings.filter((warning) => warning !== false),
  };
}
