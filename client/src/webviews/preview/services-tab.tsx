import { t } from '@vscode/l10n';
import type { VNode } from 'preact';
import type { Preview, ServiceBox, ServiceNeed } from '../../../../server/src/protocol/messages';
import { Heading, Link } from './parts';
import { goingTo } from './send';

export const hasFault = ({ provides, needs, children }: ServiceBox): boolean =>
  provides.some(({ isIsolated }) => !isIsolated) ||
  needs.some(({ from }) => from === 'nowhere') ||
  children.some(hasFault);

const usesOnlyHost = ({ isolates, provides, needs, children }: ServiceBox): boolean =>
  isolates.length + provides.length === 0 && needs.every(({ from }) => from === 'host') && children.every(usesOnlyHost);

export function ServicesTab({ preview: { services } }: { preview: Preview }): VNode {
  const [own, plain] = [services.filter((box) => !usesOnlyHost(box)), services.filter(usesOnlyHost)];
  return (
    <>
      <Heading>{t('Realms')}</Heading>
      <p class="aside">
        {own.length > 0
          ? t('The rows in a box share a private copy of the services that it isolates.')
          : t('This preset has no services of its own.')}
      </p>
      <Boxes boxes={own} />
      {plain.length > 0 && <Heading>{t("Rows that use only the host's services")}</Heading>}
      <Boxes boxes={plain} />
    </>
  );
}

function Boxes({ boxes }: { boxes: readonly ServiceBox[] }): VNode {
  return (
    <ul class="boxes">
      {boxes.map((box, index) => (
        <Box key={index} {...box} />
      ))}
    </ul>
  );
}

function Box({ row, at, isolates, provides, needs, children }: ServiceBox): VNode {
  const fromHost = needs.filter(({ from }) => from === 'host').map(({ service }) => service);
  return (
    <li class={isolates.length > 0 ? 'realm' : undefined} aria-label={row}>
      <div class="item" onClick={goingTo(at)}>
        <div class="line">
          <Link at={at} class="name">
            {row}
          </Link>
          {isolates.map(({ service, label }) => (
            <span key={service} class="badge isolates">
              {label ? t('isolates {0} as "{1}"', service, label) : t('isolates {0}', service)}
            </span>
          ))}
          {provides.map(({ service, isIsolated }, index) => (
            <span key={index} class={`badge ${isIsolated ? 'good' : 'error'}`}>
              {isIsolated ? t('provides {0}', service) : t('provides {0} outside a realm', service)}
            </span>
          ))}
          {needs.map((need) => need.from !== 'host' && <Need key={need.service} {...need} />)}
        </div>
        {fromHost.length > 0 && <p class="aside">{t('From the host: {0}', fromHost.join(', '))}</p>}
      </div>
      {children.length > 0 && <Boxes boxes={children} />}
    </li>
  );
}

function Need({ service, from, at }: ServiceNeed): VNode {
  if (from === 'nowhere')
    return <span class="badge error">{t('needs {0}, which nothing here provides', service)}</span>;
  if (from === 'unknown') return <span class="badge warning">{t('needs {0}, provider unknown', service)}</span>;
  return (
    <Link at={at} class="badge">
      {t('uses {0}', service)}
    </Link>
  );
}
