import { t } from '@vscode/l10n';
import { isWrittenSecret } from '../../model/portability';
import { js } from '../../yaml/dialect';
import { pairHolding } from '../../yaml/nodes';
import { changeTo, guess } from '../fixes';
import type { Rule } from '../rule';

export const writtenSecret: Rule = {
  code: 'written-secret',
  about: 'A credential is written into the file, and travels with every copy of it. Export refuses such a preset.',
  node(node, { report }) {
    if (!isWrittenSecret(node)) return;
    const name = pairHolding(node)
      ?.name.replaceAll(/(?<=[a-z])(?=[A-Z])|\W/g, '_')
      .toUpperCase();
    const code = `process.env.${name} ?? ''`;
    const message = t(
      'This looks like a secret, which will travel with every copy of the file. Read it from the environment instead.',
    );
    report({
      at: node,
      severity: 'information',
      message,
      fixes: [
        node.kind === 'scalar' &&
          !!name &&
          !/\s/.test(String(node.value)) &&
          guess(changeTo(node, js(code), `!!js ${code}`)),
      ],
    });
  },
};
