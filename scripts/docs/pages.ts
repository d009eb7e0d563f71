import { referencePage } from './reference-page';
import { rulesPage } from './rules-page';

export const GENERATED_PAGES = { 'docs/reference.md': referencePage, 'docs/rules.md': rulesPage };
