import { t } from '@vscode/l10n';
import type { Home } from '../model/home/home';
import type { Host } from '../model/home/host';
import { settingsOverriding } from '../model/home/settings-overrides';
import { Composition } from '../model/rows/composition';
import type { Row } from '../model/rows/row';
import { masked } from '../model/secrets';
import { pairsOf, type Pair } from '../yaml/nodes';
import { renderBlock } from '../yaml/render';
import { indent } from '../yaml/text';

const valueOf = ({ name, value }: Pair): unknown => masked(value.value, [name]);
const comment = (text: string): string => `# ${text.replaceAll(/[\r\n]/g, ' ')}`;

/** The host's rows as `dsh --dump-config` gives them, with secrets masked. */
export function composedRows(rows: readonly Row[]): Record<string, unknown>[] {
  return rows.map(({ pairs, children }) => ({
    ...Object.fromEntries(pairs.map((pair) => [pair.name, valueOf(pair)])),
    ...(children.length > 0 && { config: composedRows(children) }),
  }));
}

/** The same as YAML, with the layer behind each value, and `settings.yaml` where it wins. */
export function effectiveConfig(home: Home, host: Host): string {
  const composition = host.composition();
  const { version } = home.setup.release;
  const header = [
    t('The host of the profile "{0}" in DSH {1}. Read-only; secrets are masked.', host.profile, version),
    t('Layers: {0}', composition.layers.map(({ label }) => label).join(' → ')),
    t("A value comes from the layer named on its row's first line, unless it names its own."),
    ...(host.isExact ? [] : [t('DSH {0} is not installed, so its own rows are only an outline.', version)]),
    ...composition.layers
      .filter(({ file }) => file.yaml.problems.length > 0)
      .map(({ label }) => t('The layer {0} does not parse, so DSH will not start.', label)),
  ];
  const rows = composition.rows.map((row) => annotated(row, composition, home));
  // After text that keeps its final line breaks, a blank line would be one more.
  return [header.map(comment).join('\n'), ...rows].map((text) => text + (text.endsWith('\n') ? '\n' : '\n\n')).join('');
}

function annotated(row: Row, composition: Composition, home: Home): string {
  const entry = (pair: Pair, isNoted = true): string => {
    const layer = comment(composition.layerOf(pair.key.file)?.label ?? 'settings.yaml');
    const text = renderBlock({ [pair.name]: valueOf(pair) });
    return isNoted ? text.replace(/$/m, () => `  ${layer}`) : text;
  };
  const settings = settingsOverriding(home, row);
  const config =
    settings.length > 0
      ? [...new Map([...pairsOf(row.get('config')), ...settings].map((pair) => [pair.name, entry(pair)])).values()]
      : row.children.map((child) => annotated(child, composition, home));
  const pairs = row.pairs.filter(({ name }) => name !== 'config' || config.length === 0);
  const lines = [
    ...pairs.map((pair, index) => entry(pair, index === 0 || pair.key.file !== pairs[0]?.key.file)),
    ...(config.length > 0 ? ['config:', indent(config.join('\n'), 2)] : []),
  ];
  return `- ${indent(lines.join('\n') || '{}', 2).trimStart()}`;
}

/** The rows just before and just after one patch applies, for a diff of what it changes. */
export function aroundPatch(host: Host, path: string): { before: string; after: string } {
  const layers = host.layers();
  const index = layers.findIndex(({ file }) => file.path === path);
  const upTo = (count: number): string =>
    `${renderBlock(composedRows(new Composition(layers.slice(0, count), host.setup.release.features).rows))}\n`;
  return { before: upTo(Math.max(0, index)), after: upTo(index + 1) };
}
