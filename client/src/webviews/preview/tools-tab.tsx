import { t } from '@vscode/l10n';
import type { VNode } from 'preact';
import type { Preview, PreviewSkill, PreviewSubagent, PreviewTool } from '../../../../server/src/protocol/messages';
import { Badge, Heading, Link, RowLink, Size } from './parts';
import { goingTo } from './send';

export function ToolsTab({ preview: { tools, skills, subagents, presentation } }: { preview: Preview }): VNode {
  const byRow = Map.groupBy(tools, ({ row, at }) => JSON.stringify([row, at]));
  const manner = {
    native: t('The model calls each tool directly.'),
    code: t(
      'Code Mode: the model gets only run_code. It calls the other tools from code, as the SDK in the prompt describes.',
    ),
    both: t('Code Mode and direct calls: the model gets every schema, and the SDK in the prompt as well.'),
  }[presentation];
  return (
    <>
      <Heading count={tools.length}>{t('Tools')}</Heading>
      <p class="aside">{tools.length > 0 ? manner : t('No row gives the model a tool.')}</p>
      {[...(byRow.values() as Iterable<[PreviewTool, ...PreviewTool[]]>)].map((ofRow) => (
        <section key={ofRow[0].name} class="group">
          <h3>
            <RowLink {...ofRow[0]} />
          </h3>
          <ul>
            {ofRow.map((tool) => (
              <Tool key={tool.name} tool={tool} />
            ))}
          </ul>
        </section>
      ))}
      <Heading count={skills.length}>{t('Skills')}</Heading>
      {skills.length === 0 && <p class="aside">{t('This preset loads no skills.')}</p>}
      <ul>
        {skills.map((skill) => (
          <Skill key={skill.name} {...skill} />
        ))}
      </ul>
      {subagents.length > 0 && <Heading count={subagents.length}>{t('Subagents')}</Heading>}
      <ul>
        {subagents.map((subagent, index) => (
          <Subagent key={index} {...subagent} />
        ))}
      </ul>
    </>
  );
}

function Tool({ tool }: { tool: PreviewTool }): VNode {
  const { name, description, parameters, isSure, isDirect, at } = tool;
  return (
    <li class="item" aria-label={name} onClick={goingTo(at)}>
      <div class="line">
        <code class="name">{name}</code>
        {!isSure && <Badge tone="warning">{t('conditional')}</Badge>}
        {!isDirect && <Badge>{t('through run_code')}</Badge>}
        <Size of={tool} />
      </div>
      {description && (
        <details class="description">
          <summary>{description}</summary>
          {parameters !== undefined && <pre>{JSON.stringify(parameters, undefined, 2)}</pre>}
        </details>
      )}
    </li>
  );
}

function Skill({ name, description, isForModel, at }: PreviewSkill): VNode {
  return (
    <li class="item" aria-label={name} onClick={goingTo(at)}>
      <div class="line">
        <Link at={at} class="name">
          {name}
        </Link>
        {!isForModel && <Badge>{t('not offered to the model')}</Badge>}
      </div>
      {description && <p class="aside">{description}</p>}
    </li>
  );
}

function Subagent({ tool, provider, preset, persona, tools, extraTools, fault, at }: PreviewSubagent): VNode {
  const unknown = <span class="unknown">{t('Unknown until DSH runs.')}</span>;
  const inherited = <span class="aside">{preset ? t('That of "{0}".', preset) : t('The same as this preset.')}</span>;
  return (
    <li class={`item ${fault ? 'fails' : ''}`} aria-label={t('Subagent {0}', tool)} onClick={goingTo(at)}>
      <div class="line">
        <Link at={at} class="name">
          {tool}
        </Link>
        {provider && <Badge>{provider}</Badge>}
      </div>
      {fault && <p class="reason">{fault}</p>}
      <dl>
        <dt>{t('Persona')}</dt>
        <dd class="text">{persona === null ? unknown : (persona ?? inherited)}</dd>
        <dt>{t('Tools')}</dt>
        <dd>{tools === null && !preset ? unknown : tools ? tools.join(', ') || t('None.') : inherited}</dd>
        {extraTools.length > 0 && (
          <>
            <dt>{t('Also')}</dt>
            <dd>{extraTools.join(', ')}</dd>
          </>
        )}
      </dl>
    </li>
  );
}
