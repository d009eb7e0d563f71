import { createRequire } from 'node:module';
import { LIMITS } from '../base/limits';
import { memo } from '../base/memo';
import type { Document } from '../features/language/document';
import type * as GenericYaml from './generic-yaml';

export const genericYaml = memo(() => createRequire(__filename)('./generic-yaml.js') as typeof GenericYaml);

export const isYaml = ({ role }: Document): boolean => role !== 'skill' && role !== 'profile';

export function isSmallEnough({ file: { text, yaml } }: Document): boolean {
  const { characters, nodes, aliases } = LIMITS.genericYaml;
  return text.length <= characters && yaml.size <= nodes && yaml.aliases.length <= aliases;
}

/** A text that has no tree at all is empty, or past the limits of our own parser. */
export const suitsGenericYaml = (document: Document): boolean =>
  isYaml(document) && !!document.file.yaml.root && isSmallEnough(document);
