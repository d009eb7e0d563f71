const extension = acquireVsCodeApi();

/** Shared, so that one page can use another's parts. */
export const post = (message: unknown): void => extension.postMessage(message);

/** VS Code hands this to the page's panel when it restores the window. */
export const remember = (state: unknown): void => extension.setState(state);
