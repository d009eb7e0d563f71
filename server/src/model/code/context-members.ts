/** What a Cordis context has without injecting anything, in every release. Source: `@deepseek-ai/cordis` 4.0.1, its loader, and `dsh-agent`. */
export const CONTEXT_MEMBERS: ReadonlySet<string> = new Set(
  `accessor agent bail baseUrl effect emit events extend fiber get inject intercept isolate logger mixin on once parallel plugin
   provide reflect registry runtime serial set waterfall`.split(/\s+/),
);

/** What a CommonJS file has, and neither a module nor a `!!js` script does. */
export const COMMONJS_NAMES: ReadonlySet<string> = new Set(['require', 'module', 'exports', '__dirname', '__filename']);

/** Members that a context has once it injects `timer`. Source: `@deepseek-ai/cordis-plugin-timer` 1.1.3. */
const TIMER_MEMBERS = new Set(['timeout', 'interval', 'throttle', 'debounce', 'setTimeout', 'setInterval']);

/** The service that reading `ctx[member]` needs. */
export const serviceBehind = (member: string): string => (TIMER_MEMBERS.has(member) ? 'timer' : member);
