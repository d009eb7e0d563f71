/** Starting points for a preset's own files. A plugin inside a preset cannot import DSH's packages, so these import none. */

const quoted = (text: string): string => JSON.stringify(text);
export const toolNameFor = (plugin: string): string => plugin.replaceAll('-', '_');

export const PLUGIN_TEMPLATES = {
  tool: (name: string): string => `export const inject = ['tools']

export function apply(ctx) {
  ctx.tools.register({
    name: ${quoted(toolNameFor(name))},
    description: 'Counts the words in a text. Replace this with what the model should know about your tool.',
    // Plain JSON Schema: the shorthand that DSH's own tools use would reach the model malformed.
    parameters: {
      type: 'object',
      properties: { text: { type: 'string', description: 'The text to count.' } },
      required: ['text'],
    },
    output: {
      schema: { type: 'string' },
      render: (args, value) => [{ type: 'text', text: value }],
    },
    async execute({ text }) {
      return \`\${text.split(/\\s+/).filter(Boolean).length} words\`
    },
  })
}
`,
  section: (name: string): string => `export const inject = ['systemPrompt']

export function apply(ctx) {
  ctx.systemPrompt.section({
    name: ${quoted(`preset:${name}`)},
    // The persona is at 0, and lower comes first.
    order: 10,
    text: 'Keep your answers short.',
  })
}
`,
  guard: (_name: string, tools: readonly string[]): string => `export const inject = ['tools']

const BLOCKED = new Set(${JSON.stringify(tools)})

export function apply(ctx) {
  // A guard that returns a reason stops the call, and the model reads the reason.
  ctx.tools.guard((call) => (BLOCKED.has(call.name) ? \`\${call.name} is not allowed in this preset.\` : undefined))
}
`,
};

export type PluginTemplate = keyof typeof PLUGIN_TEMPLATES;

export const SKILL_BODY = 'Say here, step by step, what the agent should do when it uses this skill.\n';
export const SKILL_DESCRIPTION = 'Say what this skill does and when to use it. The model chooses skills by this text.';
