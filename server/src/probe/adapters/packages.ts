import { dsh } from '../../release/catalog';

/** Constants that DSH does not export, or exports only from code that would have to run. */
export const CONSTANTS = {
  profileTemplates: 'PROFILE_TEMPLATES',
  requiredRows: 'requiredStartupEntryIds',
  retiredBundles: 'RETIRED_BUNDLES',
};

/** The packages that have declared those constants. */
export const CONSTANT_OWNERS = [dsh('app-boot'), dsh('official-bundles')];

/** Exports that are for the browser, for worker threads or for DSH's own tests, or that are not modules. */
export const NON_ROW_EXPORT = /\*|\.(json|ya?ml|css)$|\/(client|invariant|types|worker|runner|remote|typert)(\/|$)/;

/** Plugins that can be mounted in a preset for a trial. The others serve the browser or the process. */
export const TRIAL_PLUGIN = /^@deepseek-ai\/dsh-(?!client|host|headless)/;

/** Plugins that inject these control the process itself, and have no use in a preset. */
export const PROCESS_SERVICES: ReadonlySet<string> = new Set([
  'loader',
  'webServer',
  'webStartup',
  'cmdlineArgs',
  'clientModules',
  'storage',
]);
