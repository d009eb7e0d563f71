import { render } from 'preact';
import { remember } from '../post';
import { useTranslations } from '../translate';
import type { ToPage } from './messages';
import { Page } from './page';
import { send } from './send';
import './styles.css';

useTranslations();
const root = document.body.appendChild(document.createElement('div'));
addEventListener('message', ({ data: { view, state } }: MessageEvent<ToPage>) => {
  remember(state);
  render(<Page {...view} />, root);
});
send({ kind: 'ready' });
