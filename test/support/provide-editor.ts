import { provideChromium } from '../../scripts/editor/chromium';
import { provideCodeServer } from '../../scripts/editor/code-server';

export default function provideEditor() {
  provideCodeServer();
  provideChromium();
}
