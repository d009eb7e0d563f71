declare module '*.css';

/** A page's one way to its extension. It can be called only once. */
declare function acquireVsCodeApi(): { postMessage(message: unknown): void; setState(state: unknown): void };
