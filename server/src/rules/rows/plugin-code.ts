import { isBuiltin } from 'node:module';
import { basename, dirname } from 'node:path';
import { t } from '@vscode/l10n';
import { isWithin } from '../../base/paths';
import { at } from '../../edits/draft';
import { findPackage, packageAround, packageNameOf } from '../../model/code/packages';
import { scanPlugin, type Flaw, type Mention, type PluginScan } from '../../model/code/scan-plugin';
import type { Instance } from '../../model/rows/instance';
import { fileOf, isFileSpecifier } from '../../model/rows/modules';
import { isOfficial } from '../../release/catalog';
import { resolveCordisAlias } from '../../release/roles';
import type { Span } from '../../yaml/nodes';
import { say } from '../fixes';
import type { Fix, Rule, Severity, TreeCheck } from '../rule';
import { canRead } from './scripts';

interface Fault {
  readonly where: Span;
  readonly problem: string;
  readonly severity?: Severity;
  readonly fix?: Fix;
}

export const pluginCode: Rule = {
  code: 'plugin-code',
  about:
    "A local plugin file has a syntax error, imports what it cannot reach (DSH's packages are out of reach from a preset), uses CommonJS in a module, reads a service that it does not inject, or registers a tool or section that lacks a part. The file is parsed, never run.",
  start(instance, check) {
    const { scan } = instance.module;
    if (!scan) return;
    for (const { where, problem, severity = 'error', fix } of [
      ...loadingFaults(scan, check),
      ...runningFaults(scan, instance, check),
    ]) {
      const message = say(
        `${basename(where.file.path)}:${where.file.positionAt(where.start).line + 1}:`,
        problem,
        severity === 'error' && check.failure,
      );
      check.report({
        at: instance.row.head,
        severity,
        message,
        related: [{ at: where, message: problem }],
        fixes: [fix],
      });
    }
  },
};

function describeFlaw(where: Flaw): Fault {
  const { name } = where;
  const problems: Record<Flaw['kind'], string> = {
    syntax: t('This is not valid JavaScript: {0}.', name),
    commonjs: t('"{0}" does not exist in an ES module. Use import and export, or name the file .cjs.', name),
    inject: t('"inject" must be a list of service names.'),
    'no-output': t('The tool "{0}" needs an "output" with a schema and a render function.', name),
    'no-order': t('"{0}" needs a number as its "order".', name),
    parameters: t(
      'The parameters of "{0}" are not a JSON Schema of an object, so the model gets them malformed.',
      name,
    ),
  };
  return { where, problem: problems[where.kind], severity: where.kind === 'parameters' ? 'warning' : 'error' };
}

/** The faults of a plugin file and of the files that it imports. */
function* loadingFaults(plugin: PluginScan, check: TreeCheck): Iterable<Fault> {
  const { files } = check.home;
  const scans = new Set([plugin]);
  for (const scan of scans) {
    yield* scan.flaws.filter(({ kind }) => scan === plugin || kind === 'syntax').map(describeFlaw);
    for (const where of scan.imports) {
      if (!isFileSpecifier(where.name)) {
        yield* packageFaults(where, check);
        continue;
      }
      const path = fileOf(where.name, dirname(where.file.path)) ?? '';
      const file = files.kind(path) === 'file' && /\.[cm]?[jt]s$/.test(path) && files.read(path);
      if (file) scans.add(scanPlugin(file));
      else if (files.kind(path) !== 'file') yield { where, problem: t('There is no file {0}.', where.name) };
    }
  }
}

function packageFaults(where: Mention, { home: { files }, preset, host }: TreeCheck): Fault[] {
  const folder = dirname(where.file.path);
  const { layout, features, approximatedBy } = host.setup.release;
  const wanted = packageNameOf(features.cordisAliases ? resolveCordisAlias(where.name) : where.name);
  // A snapshot lists only DSH's own packages, not their dependencies.
  const isInstalled = (): boolean =>
    layout.modules.includes(wanted) ||
    !!host.findPackage(wanted) ||
    (!host.isExact && (!!approximatedBy || !isOfficial(resolveCordisAlias(wanted))));
  const isFound =
    isBuiltin(where.name) ||
    /^(#|data:)/.test(where.name) ||
    findPackage(files, folder, wanted) ||
    packageAround(files, folder)?.manifest.name === wanted ||
    // Under a profile, DSH's own packages are in reach.
    (isWithin(dirname(host.directory), folder) && isInstalled());
  const problem = t('Node will not find {0} from this folder, not even if DSH has it.', wanted);
  return isFound
    ? []
    : [{ where, problem, severity: (preset ? preset.isInHome : !host.candidate) ? 'error' : 'information' }];
}

function* runningFaults({ uninjected }: PluginScan, instance: Instance, check: TreeCheck): Iterable<Fault> {
  const [{ row }, { mount }] = [instance, check];
  const reported = new Set<string>();
  for (const where of uninjected.toSorted((a, b) => Number(b.onStart) - Number(a.onStart))) {
    const { name, onStart } = where;
    const isService = mount.visible('service').some((service) => service.name === name);
    if (reported.has(name) || canRead(name, instance, check) || (!onStart && !isService)) continue;
    reported.add(name);
    const fix: Fix = {
      title: t('Inject "{0}" from the row', name),
      apply: (draft) => draft.insert(at(row.node, 'inject'), [name]),
    };
    const problem =
      name === 'root'
        ? t('This release has no ctx.root. Use ctx[Context.root].')
        : t('It reads ctx.{0}, which throws unless "inject" lists it.', name);
    yield {
      where,
      problem,
      // A plugin that we cannot see into may add members to every context.
      severity: onStart && (isService || name === 'root' || !mount.host?.isOpen) ? 'error' : 'warning',
      fix: isService && row.get('inject')?.kind !== 'mapping' ? fix : undefined,
    };
  }
}
