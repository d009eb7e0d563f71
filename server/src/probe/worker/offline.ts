import { Server, Socket } from 'node:net';
import { isRecord } from '../../base/collections';
import type { MockModel } from './mock-model';

const MODEL_ENDPOINT = /\/(messages|chat\/completions)$/;

/**
 * Whatever the files say, this process's servers listen on a free loopback port and its clients reach only the
 * mock model. Child processes, such as stdio MCP servers, are not covered.
 */
export function stayOffline({ url, port: mockPort }: MockModel, log: (line: string) => void): void {
  // A patch may give a provider its own base URL.
  const { fetch } = globalThis;
  globalThis.fetch = (input, init) => {
    const path = input instanceof Request ? undefined : URL.parse(input)?.pathname;
    return fetch(path && MODEL_ENDPOINT.test(path) ? url + path : input, init);
  };
  const { listen } = Server.prototype;
  Server.prototype.listen = function (this: Server, ...args: unknown[]) {
    return Reflect.apply(listen, this, [0, '127.0.0.1', args.find((arg) => typeof arg === 'function')]);
  };
  const { connect } = Socket.prototype;
  Socket.prototype.connect = function (this: Socket, ...args: unknown[]) {
    const [first] = args.flat();
    const { host, port, path } = isRecord(first) ? first : { port: first, host: args[1], path: undefined };
    if (host === '127.0.0.1' && Number(port) === mockPort) return Reflect.apply(connect, this, args);
    const error = new Error(
      `this check runs offline, and refused a connection to ${String(path ?? `${String(host)}:${String(port)}`)}`,
    );
    log(error.message);
    Object.assign(this, { connecting: true });
    process.nextTick(() => this.destroy(error));
    return this;
  };
}
