import { t } from '@vscode/l10n';
import { closest } from '../base/closest';
import { referencesIn, type Reference } from './variables';

export interface VariableFault extends Reference {
  readonly message: string;
  /** The reference that the author most likely meant, or text that DSH leaves alone. */
  readonly replacement?: { readonly text: string; readonly isGuess: boolean };
}

/** The references in prompt text that DSH would fail on, given the variables that exist. */
export function variableFaults(text: string, variables: readonly string[]): VariableFault[] {
  return referencesIn(text).flatMap((reference): VariableFault[] => {
    const { name, start, end } = reference;
    if (name && variables.includes(name)) return [];
    const source = text.slice(start, end);
    const word = source.replaceAll(/^[{\s]+|(?<![}\s])[}\s]+$/g, '');
    const meant = variables.find((variable) => variable === word) ?? closest(word, variables);
    // There is no escape, but DSH does not look at braces with a space between them.
    const replacement = meant
      ? { text: `{{${meant}}}`, isGuess: false }
      : { text: source.replaceAll(/\{(?=\{)/g, '{ ').replaceAll(/\}(?=\})/g, '} '), isGuess: !!name };
    const message = name
      ? t('There is no variable {0}; there are {1}.', source, variables.map((variable) => `{{${variable}}}`).join(', '))
      : t('DSH takes any {0} for a variable, whose name must be lower case with no spaces.', '{{…}}');
    return [{ ...reference, message, replacement }];
  });
}
