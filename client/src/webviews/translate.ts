import { config } from '@vscode/l10n';

/** A page calls this before it renders. */
export function useTranslations(): void {
  config({ contents: JSON.parse(decodeURIComponent(document.body.dataset.translations ?? '{}')) });
}
