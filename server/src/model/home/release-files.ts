import { basename } from 'node:path';
import type { Features } from '../../release/features';
import type { YamlParser } from '../../yaml/dialect';
import type { Files } from '../files';
import { COMPOSITION_FILE } from './preset';

export const getPatchParser = ({ coreYamlParser }: Features): YamlParser => (coreYamlParser ? 'yaml' : 'js-yaml');

/** A view of `files` that parses patches as a release with `features` does. Only js-yaml ever reads a directory preset. */
export function createReleaseFiles(files: Files, features: Features): Files {
  const parser = getPatchParser(features);
  return {
    read(path) {
      const file = files.read(path);
      return file?.dialect === 'cordis' && basename(path) !== COMPOSITION_FILE ? file.withParser(parser) : file;
    },
    list: (directory) => files.list(directory),
    kind: (path) => files.kind(path),
    realPath: (path) => files.realPath(path),
    bytes: (path) => files.bytes(path),
  };
}
