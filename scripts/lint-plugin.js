// Oxlint rules of this project.

const PACKAGE_NAME = /@deepseek-ai\/[\w-]/;
/** Every DSH release is a prerelease. */
const VERSION = /^v?0\.\d+\.\d+-(0|(alpha|rc)\.\d+)$/;

/** A new DSH release should be a data file, so code elsewhere asks `ROLES` and `release.features`. */
const noReleaseLiterals = {
  create(context) {
    const check = (node, text) => {
      if (typeof text === 'string' && (PACKAGE_NAME.test(text) || VERSION.test(text)))
        context.report({ node, message: 'DSH package names and versions belong in server/src/release/ or data/.' });
    };
    return {
      Literal: (node) => check(node, node.value),
      TemplateElement: (node) => check(node, node.value.cooked),
      CallExpression(node) {
        if (node.callee.name === 'dsh' && node.arguments[0]?.value)
          check(node, `@deepseek-ai/${node.arguments[0].value}`);
      },
    };
  },
};

export default { meta: { name: 'project' }, rules: { 'no-release-literals': noReleaseLiterals } };
