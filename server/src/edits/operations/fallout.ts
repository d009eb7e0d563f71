import { t } from '@vscode/l10n';
import type { Instance } from '../../model/rows/instance';
import { realmOf, type Mount } from '../../model/rows/mount';
import { provides, starvationsIn } from '../../model/rows/starvation';
import type { Catalog } from '../../release/catalog';
import { overridesGate } from '../switch-row';
import { confirm, type Session } from './operation';

export const labelsOf = (instances: readonly Instance[]): string => instances.map(({ row }) => row.label).join(', ');

/** The rows of a preset or of the host, and how to switch one. */
export interface Switchboard {
  readonly mount: Mount;
  /** The same rows as the draft has them now. */
  drafted(): Mount;
  flip(instance: Instance): void;
}

/** Switches a row and, if the user agrees, those that must go with it. Returns them all. */
export function switchWithFallout(session: Session, board: Switchboard, instance: Instance, on: boolean): Instance[] {
  const { label } = instance.row;
  if (instance.switchedOn === on) return [instance];
  if (on && overridesGate(instance, on)) {
    const message = t('A condition decides whether "{0}" runs. Forcing it on keeps the condition in a comment.', label);
    confirm(session, 'gate', message, t('Force it on'));
  }
  board.flip(instance);
  const along = on ? providersAlong(session, board, instance) : dependentsAlong(session, board.mount, instance);
  for (const other of along) board.flip(other);
  return [instance, ...along];
}

/** Asks whether the rows that would lose a service go along with `leaving`, and returns those that do. */
export function dependentsAlong(session: Session, mount: Mount, leaving: Instance): readonly Instance[] {
  const dependents = dependentsOf(leaving, mount);
  const names = [leaving.row.label, labelsOf(dependents)];
  const message = mount.host
    ? t('Without "{0}", these rows lose a service and the preset will not mount: {1}.', ...names)
    : t('Without "{0}", these rows lose a service and DSH will not start: {1}.', ...names);
  return takenAlong(session, dependents, message);
}

function providersAlong(session: Session, board: Switchboard, arriving: Instance): readonly Instance[] {
  const { instances } = board.mount;
  const after = board.drafted();
  const providers = missingProviders(after, instances.indexOf(arriving), session.home.setup.catalog).map(
    (provider) => instances[after.instances.indexOf(provider)] as Instance,
  );
  const message = t('"{0}" needs a service of rows that are off: {1}.', arriving.row.label, labelsOf(providers));
  return takenAlong(session, providers, message);
}

function takenAlong({ ask }: Session, others: readonly Instance[], message: string): readonly Instance[] {
  if (others.length === 0) return [];
  const choices = [
    { answer: 'with-dependents', label: t('Include them') },
    { answer: 'alone', label: t('Only this row') },
  ];
  return ask({ id: 'dependents', message, choices }) === 'alone' ? [] : others;
}

/** The rows that would be left waiting for a service once `leaving` stops, and those that then lose theirs. */
function dependentsOf(leaving: Instance, mount: Mount): Instance[] {
  const gone = new Set(mount.instances.filter(({ row }) => row.lineage.includes(leaving.row)));
  const dependents: Instance[] = [];
  const isCutOff = ({ needs, row }: Instance): boolean =>
    needs.some((service) => {
      const providers = mount.providers(service, row);
      return providers.length > 0 && providers.every((provider) => gone.has(provider));
    });
  for (let next; (next = mount.running.find((instance) => !gone.has(instance) && isCutOff(instance))); gone.add(next))
    dependents.push(next);
  return dependents;
}

/** The rows that are off and whose services the row at `index` waits for, and those that they would wait for. */
function missingProviders(mount: Mount, index: number, catalog: Catalog): Instance[] {
  const arriving = mount.instances[index] as Instance;
  const providerFor = (service: string, { row }: Instance): Instance[] =>
    mount.instances
      .filter((other) => other.switchedOn === false && provides(other, service))
      .filter((other) => realmOf(other.row, service)?.key === realmOf(row, service)?.key)
      .slice(0, 1);
  const missing = new Set(
    starvationsIn(mount, catalog).flatMap(({ service, consumers }) =>
      consumers.flatMap((consumer) =>
        consumer.row.lineage.includes(arriving.row) ? providerFor(service, consumer) : [],
      ),
    ),
  );
  for (const provider of missing) {
    const unmet = provider.needs.filter((service) => mount.providers(service, provider.row).length === 0);
    for (const next of unmet.flatMap((service) => providerFor(service, provider))) missing.add(next);
  }
  return [...missing];
}
