import { defineConfig } from 'vitest/config';

const project = (name: string, testTimeout: number, globalSetup: string[] = []) => ({
  test: {
    name,
    include: [`test/${name}/**/*.test.ts`],
    testTimeout,
    hookTimeout: testTimeout,
    globalSetup,
    setupFiles: ['test/support/sandbox.ts'],
  },
});

const withDsh = ['test/support/provide-dsh.ts'];

export default defineConfig({
  test: {
    projects: [
      project('unit', 120_000),
      project('dsh', 900_000, withDsh),
      project('releases', 1_800_000),
      project('corpus', 900_000, withDsh),
      project('package', 600_000),
      project('editor', 300_000, [...withDsh, 'test/support/provide-editor.ts']),
    ],
  },
});
