import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import type { ModelRequest, ToolCall } from '../messages';

/** The message that starts a turn. */
export const GREETING = 'Hello.';

type Content = string | readonly { type: string; text?: string; content?: Content }[] | null | undefined;

/** The fields of a request in either wire format that DSH has used: Chat Completions and Messages. */
interface RequestBody {
  readonly system?: Content;
  readonly tools?: readonly { name?: string; function?: { name: string } }[];
  readonly messages?: readonly { role: string; content: Content }[];
}

export interface MockModel {
  readonly url: string;
  readonly port: number;
  /** The results of its tool calls in the latest conversation. */
  results: string[];
  requests: ModelRequest[];
}

/** An endpoint on loopback that makes `calls`, one for each step, and then answers "ok". */
export async function startMockModel(calls: readonly ToolCall[]): Promise<MockModel> {
  const server = createServer(async (request, response) => {
    const { system, tools, messages = [] } = (await json(request).catch(() => ({}))) as RequestBody;
    const results = messages.flatMap(({ role, content }) =>
      role === 'tool'
        ? listTexts(content).join('')
        : [content ?? []]
            .flat()
            .flatMap((block) =>
              typeof block !== 'string' && block.type === 'tool_result' ? listTexts(block.content).join('') : [],
            ),
    );
    model.requests.push({
      prompt: listTexts(system ?? messages.find(({ role }) => role === 'system')?.content).join('\n\n'),
      tools: tools?.map((tool) => tool.name ?? tool.function?.name ?? '') ?? [],
    });
    // A subagent is sent another message, and so is the request for a session title.
    const isMain = !!tools && messages.some(({ content }) => listTexts(content).includes(GREETING));
    if (isMain) model.results = results;
    const call = isMain ? calls[results.length] : undefined;
    const render = request.url?.includes('/messages') ? renderMessagesStream : renderCompletionsStream;
    response.writeHead(200, { 'content-type': 'text/event-stream' }).end(render(call, `call-${results.length}`));
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  const { port } = server.address() as AddressInfo;
  const model: MockModel = { url: `http://127.0.0.1:${port}`, port, results: [], requests: [] };
  return model;
}

const listTexts = (content: Content): string[] =>
  typeof content === 'string' ? [content] : (content ?? []).flatMap(({ text }) => text ?? []);

function renderCompletionsStream(call: ToolCall | undefined, id: string): string {
  const toolCalls = call && [
    { index: 0, id, type: 'function', function: { name: call.name, arguments: JSON.stringify(call.arguments) } },
  ];
  const delta = { role: 'assistant', ...(toolCalls ? { tool_calls: toolCalls } : { content: 'ok' }) };
  const chunk = { choices: [{ index: 0, delta, finish_reason: call ? 'tool_calls' : 'stop' }] };
  return `data: ${JSON.stringify(chunk)}\n\ndata: [DONE]\n\n`;
}

function renderMessagesStream(call: ToolCall | undefined, id: string): string {
  const usage = { input_tokens: 1, output_tokens: 1 };
  const [block, delta] = call
    ? [
        { type: 'tool_use', id, name: call.name, input: {} },
        { type: 'input_json_delta', partial_json: JSON.stringify(call.arguments) },
      ]
    : [
        { type: 'text', text: '' },
        { type: 'text_delta', text: 'ok' },
      ];
  const events = [
    { type: 'message_start', message: { id, type: 'message', role: 'assistant', model: 'mock', content: [], usage } },
    { type: 'content_block_start', index: 0, content_block: block },
    { type: 'content_block_delta', index: 0, delta },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: call ? 'tool_use' : 'end_turn' }, usage },
    { type: 'message_stop' },
  ];
  return events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join('');
}
