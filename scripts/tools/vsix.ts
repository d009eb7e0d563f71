import { join } from 'node:path';
import { name, version } from '../../package.json';
import { ROOT } from './cache';

export const VSIX = join(ROOT, `${name}-${version}.vsix`);
