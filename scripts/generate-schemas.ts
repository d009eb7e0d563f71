// Regenerates schemas/ from data/releases/.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { generateJsonSchemas } from './releases/json-schemas';
import { ROOT } from './tools/cache';

for (const [name, text] of Object.entries(generateJsonSchemas())) writeFileSync(join(ROOT, 'schemas', name), text);
