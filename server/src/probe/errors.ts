import { messageOf } from '../base/refusal';

export function withoutStack(text: string): string {
  return text.replaceAll(/^\s+at .*\n?/gm, '').trim();
}

/** An error with its innermost causes. DSH's own message loses them when several rows of a group fail. */
export function describeError(error: unknown): string {
  const message = withoutStack(messageOf(error));
  return [message, ...causesOf(error).filter((cause) => !message.includes(cause))].join('\n');
}

function causesOf(error: unknown): string[] {
  if (error instanceof AggregateError) return error.errors.flatMap(causesOf);
  const inner = error instanceof Error && error.cause !== undefined ? causesOf(error.cause) : [];
  return inner.every((cause) => messageOf(error).includes(cause)) ? [withoutStack(messageOf(error))] : inner;
}

/** What a process died of, without Node's source excerpt and banner. */
export function fatalText(stderr: string): string {
  const from = Math.max(0, stderr.search(/^(dsh: fatal|\w*Error\b)/m));
  return withoutStack(
    stderr
      .slice(from)
      .replace(/^Error: /, '')
      .replace(/\nNode\.js v[\d.]+\s*$/, ''),
  );
}
