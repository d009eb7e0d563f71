import { t } from '@vscode/l10n';
import { closest } from '../../base/closest';
import { unique } from '../../base/collections';
import { derived, memoBy } from '../../base/memo';
import { Home } from '../../model/home/home';
import { injectedNames, type Instance } from '../../model/rows/instance';
import { realmOf, type Mount } from '../../model/rows/mount';
import { pluginsProviding, starvationsIn, type Starvation } from '../../model/rows/starvation';
import { shortName } from '../../release/catalog';
import { followRenames } from '../../release/migrations';
import { changeTo, didYouMean, guess, moveRow, say, switchRows } from '../fixes';
import { stopIsolating } from '../rows/service-keys';
import type { Report, Rule, TreeCheck } from '../rule';

type Diagnosis = Partial<Report> & { advice: string };

export const serviceMissing: Rule = {
  code: 'service-missing',
  about:
    "A row waits for a service that nothing in its realm provides: the provider is absent, off or in another realm, or an `isolate` hides the host's.",
  tree(check) {
    for (const starvation of starvationsIn(check.mount, check.home.setup.catalog)) {
      const { service, consumers } = starvation;
      const [first, ...others] = consumers as [Instance, ...Instance[]];
      const { advice, related = [], ...rest } = byProvider(starvation, check) ?? withoutProvider(service, first, check);
      check.report({
        at: first.row.head,
        severity: consumers.some(({ starts }) => starts) ? 'error' : 'warning',
        message: say(t('{0} waits for the service "{1}".', first.row.label, service), advice, check.failure),
        related: [...related, ...others.map(({ row }) => ({ at: row.head, message: t('Also waits for it') }))],
        ...rest,
      });
    }
  },
};

const pointAt = ({ row }: Instance, service: string): Report['related'] => [
  { at: row.head, message: t('Provides "{0}"', service) },
];

const offersIn = derived((mount: Mount) =>
  memoBy((service: string) => ({
    byRealm: Map.groupBy(mount.offering(service), ({ row }) => realmOf(row, service)?.key),
    firstOn: mount.offering(service).find(({ enabled }) => enabled !== false),
  })),
);

/** Why a provider that is there does not reach the rows. */
function byProvider(starvation: Starvation, check: TreeCheck): Diagnosis | undefined {
  const { service, realm } = starvation;
  const { mount } = check;
  const { row } = starvation.consumers[0] as Instance;
  const { byRealm, firstOn: elsewhere } = offersIn(mount)(service);
  const [near] = byRealm.get(realm?.key) ?? [];
  if (near) return { related: pointAt(near, service), ...describeIdle(near, starvation, check) };

  if (realm && (mount.host ?? mount).providersIn(undefined, service).length > 0) {
    return {
      at: realm.entry.key,
      advice: t('This "isolate" hides the host\'s, and nothing inside replaces it.'),
      related: [{ at: row.head, message: t('Waits for it') }],
      fixes: [stopIsolating(realm.entry)],
    };
  }
  if (!elsewhere) return undefined;
  const theirs = realmOf(elsewhere.row, service);
  const relabel =
    typeof realm?.key === 'string' && typeof theirs?.key === 'string' && changeTo(realm.entry.value, theirs.key);
  return {
    origin: theirs ? theirs.entry.key : elsewhere.row.head,
    advice: t('Its provider {0} is in another "isolate" realm.', elsewhere.row.label),
    related: pointAt(elsewhere, service),
    fixes: [relabel || (realm?.owner !== row && moveRow(row, theirs?.owner))],
  };
}

/** A provider in the right realm that does not run. */
function describeIdle(provider: Instance, { consumers }: Starvation, { mount }: TreeCheck): Diagnosis {
  const { row } = provider;
  if (mount.displaced.has(provider)) {
    const origin = mount.instances.findLast((other) => other.row.id === row.id)?.row.get('id');
    return { origin, advice: t('Its provider {0} is lost to another row with the same id.', row.label) };
  }
  if (provider.enabled !== false) return { advice: t('Its provider {0} cannot start before it does.', row.label) };
  return {
    origin: row.get('disabled'),
    advice: t('Its provider {0} is off.', row.label),
    fixes:
      mount.host && provider.switchedOn === false
        ? [switchRows(consumers, false, mount), guess(switchRows([provider], true, mount))]
        : [],
  };
}

const serviceNames = derived((mount: Mount) => unique(mount.visible('service').map(({ name }) => name)));

/** The place in a local plugin's file that names `service`. */
function pointAtInject({ module: { path } }: Instance, service: string, { files }: Home): Partial<Report> {
  const file = path ? files.read(path) : undefined;
  const start = Math.max(...["'", '"'].map((quote) => file?.text.indexOf(quote + service + quote) ?? -1));
  return file && start >= 0
    ? { related: [{ at: file.span(start, start + service.length + 2), message: t('Waits for it') }] }
    : {};
}

function withoutProvider(service: string, consumer: Instance, { mount, home }: TreeCheck): Diagnosis {
  const hostTwin = mount.host?.offering(service).find(({ plugin }) => plugin?.plane === 'host');
  if (hostTwin) {
    const advice = t('The host\'s row "{0}", which provides it, is off.', hostTwin.row.label);
    return { advice, related: pointAt(hostTwin, service), origin: hostTwin.row.get('disabled') };
  }
  const renamed = followRenames(home.setup.release.migrations, 'service', service);
  if (renamed !== service)
    return { advice: t('This release calls it "{0}".', renamed), ...pointAtInject(consumer, service, home) };
  const [plugin] = pluginsProviding(service, home.setup.catalog);
  if (plugin) return { advice: t('Add {0} beside it, in a group that isolates the service.', shortName(plugin)) };
  const written = injectedNames(consumer.row.get('inject')).find(({ value }) => String(value) === service);
  const meant = closest(service, serviceNames(mount));
  return {
    at: written ?? consumer.row.head,
    advice: say(t('Nothing provides it.'), didYouMean(meant)),
    fixes: [written?.parent?.kind === 'sequence' && !!meant && changeTo(written, meant)],
  };
}
