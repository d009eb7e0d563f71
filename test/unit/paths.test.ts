import { win32 } from 'node:path';
import { expect, test } from 'vitest';
import { canonical, isWithin } from '../../server/src/base/paths';
import { Uris } from '../../server/src/lsp/uris';

test.each([
  ['c:\\Users\\A\\.dsh', 'C:\\Users\\A\\.dsh'],
  ['c:/Users/张 三/.dsh/', 'C:\\Users\\张 三\\.dsh'],
  ['\\\\wsl$\\Ubuntu\\home\\a', '\\\\wsl$\\Ubuntu\\home\\a'],
])('the Windows path %s is %s', (given, wanted) => expect(canonical(given, win32)).toBe(wanted));

test.each([
  ['C:\\Users\\A', 'c:\\users\\a\\.dsh', true],
  ['C:\\Users\\A', 'C:\\Users\\AB', false],
  ['C:\\Users\\A', 'D:\\Users\\A\\x', false],
  ['C:\\Users\\A', 'C:\\Users\\A\\..x', true],
  ['C:\\Users\\A', 'C:\\Users\\A\\..\\B', false],
])('on Windows, %s holds %s: %s', (outer, inner, holds) => expect(isWithin(outer, inner, win32)).toBe(holds));

test.each(['file:///c%3A/My%20Presets/a.yml', 'file:///C:/My%20Presets/a.yml'])(
  'an editor gets back its own spelling of %s',
  (uri) => {
    const uris = new Uris(win32);
    uris.open(uri);
    expect(uris.pathOf(uri)).toBe('C:\\My Presets\\a.yml');
    expect(uris.uriOf('C:\\My Presets\\a.yml')).toBe(uri);
  },
);
