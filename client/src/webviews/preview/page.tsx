import { t } from '@vscode/l10n';
import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Preview } from '../../../../server/src/protocol/messages';
import { withExact } from '../../../../server/src/protocol/preview';
import { TabBar } from '../tab-bar';
import { Header } from './header';
import type { View } from './messages';
import { Notices } from './notices';
import { Notice } from './parts';
import { PromptTab } from './prompt-tab';
import { hasFault, ServicesTab } from './services-tab';
import { ToolsTab } from './tools-tab';

export function Page(view: View): VNode {
  if ('problem' in view)
    return (
      <main>
        <Notice tone="warning">{view.problem}</Notice>
      </main>
    );
  const { preview: instant, verdict } = view;
  const exact = verdict?.exact;
  const preview = withExact(instant, exact);
  return (
    <>
      <Header {...view} />
      <Tabs key={preview.id} preview={preview} isExact={!!exact}>
        <Notices preview={preview} verdict={verdict} />
      </Tabs>
    </>
  );
}

function Tabs({ preview, isExact, children }: { preview: Preview; isExact: boolean; children: VNode }): VNode {
  const tabs = [
    { label: t('Prompt'), isFaulty: preview.sections.some(({ status }) => status === 'fails'), Content: PromptTab },
    { label: t('Tools and skills'), isFaulty: preview.subagents.some(({ fault }) => fault), Content: ToolsTab },
    { label: t('Services'), isFaulty: preview.services.some(hasFault), Content: ServicesTab },
  ];
  const [chosen, choose] = useState(0);
  useScrollOf(chosen);
  // A hidden tab keeps its state, but is not drawn again until it is chosen.
  const contents = useRef<VNode[]>([]).current;
  const Content = tabs[chosen]?.Content ?? PromptTab;
  contents[chosen] = <Content preview={preview} isExact={isExact} />;
  const labels = tabs.map(({ label, isFaulty }, id) => ({
    id,
    label: [label, isFaulty && <span key="dot" class="dot" role="img" aria-label={t('has errors')} />],
  }));
  return (
    <>
      <TabBar<number> tabs={labels} chosen={chosen} controls="view" onChoose={choose} />
      <main id="view">
        {children}
        {tabs.map(({ label }, index) => (
          <div key={label} role="tabpanel" aria-labelledby={`tab-${index}`} hidden={index !== chosen}>
            {contents[index]}
          </div>
        ))}
      </main>
    </>
  );
}

/** Each tab has its own scroll position, and keeps it while half-typed text makes the page shorter. */
function useScrollOf(tab: number): void {
  const positions = useRef<number[]>([]);
  useLayoutEffect(() => {
    const hold = (top: number): void => {
      positions.current[tab] = top;
      document.body.style.minHeight = top > 0 ? `calc(100vh + ${top}px)` : '';
    };
    const onScroll = (): void => hold(Math.floor(scrollY));
    const top = positions.current[tab] ?? 0;
    hold(top);
    scrollTo({ top });
    addEventListener('scroll', onScroll);
    return () => removeEventListener('scroll', onScroll);
  }, [tab]);
}
