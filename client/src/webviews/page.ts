import { randomUUID } from 'node:crypto';
import { env, l10n, Uri, type Webview } from 'vscode';

/**
 * Loads `webviews/NAME/main.tsx` and its styles. The page holds none of the user's text, which arrives by message,
 * and may load nothing else. `translate.ts` is the page's side of the translations.
 */
export function showPage(webview: Webview, extension: Uri, name: string): void {
  const folder = Uri.joinPath(extension, 'dist', 'webviews');
  const [script, styles] = ['js', 'css'].map((type) => webview.asWebviewUri(Uri.joinPath(folder, `${name}.${type}`)));
  const nonce = randomUUID();
  webview.options = { enableScripts: true, localResourceRoots: [folder] };
  webview.html = `<!doctype html>
<html lang="${env.language}">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src ${webview.cspSource}; script-src 'nonce-${nonce}'; base-uri 'none'; form-action 'none'">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <link rel="stylesheet" href="${styles}">
  </head>
  <body data-translations="${encodeURIComponent(JSON.stringify(l10n.bundle ?? {}))}">
    <script nonce="${nonce}" src="${script}"></script>
  </body>
</html>`;
}
