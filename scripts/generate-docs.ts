import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { GENERATED_PAGES } from './docs/pages';
import { ROOT } from './tools/cache';

for (const [name, page] of Object.entries(GENERATED_PAGES)) writeFileSync(join(ROOT, name), page());
