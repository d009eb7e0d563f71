import { t } from '@vscode/l10n';
import { derived } from '../base/memo';
import { PLATFORMS, type Platform } from '../model/code/script-scope';
import { isEssential } from '../model/home/essential-rows';
import type { Home } from '../model/home/home';
import type { Host } from '../model/home/host';
import type { Preset } from '../model/home/preset';
import type { Instance } from '../model/rows/instance';
import type { Mount } from '../model/rows/mount';
import { shortName } from '../release/catalog';
import { ROLES } from '../release/roles';
import { spanOf, type Span } from '../yaml/nodes';
import { say } from './fixes';
import { RULES } from './index';
import { isDamaged } from './rows/damage';
import { isSerious, milder, type Finding, type Report, type Rule, type TreeCheck } from './rule';

const TREE_RULES = RULES.filter(({ tree }) => tree);
const ENTRY_RULES = RULES.filter(({ entry }) => entry);
const LOCAL_RULES = rowRulesOf(RULES.filter(({ isLocal }) => isLocal));
const WIDER_RULES = rowRulesOf(RULES.filter(({ isLocal }) => !isLocal));

type RowRules = Record<'row' | 'start', readonly Rule[]>;

function rowRulesOf(rules: readonly Rule[]): RowRules {
  return { row: rules.filter(({ row }) => row), start: rules.filter(({ start }) => start) };
}

/** The rows in which no local rule found anything, by what was read of them. An edit elsewhere keeps that. */
const soundRows = derived((_home: Home) => new WeakSet<object>());

const placeOf = ({ file, start }: Span): string => `${start} ${file.path}`;

export function asFinding({ code }: Rule, report: Report): Finding {
  return { ...report, rule: code, fixes: report.fixes?.filter((fix) => !!fix) ?? [] };
}

/** Runs the rules over a preset's rows, or without one over the rows and entries that the user added to the host. */
export function checkTree(home: Home, host: Host, preset?: Preset): Finding[] {
  return new TreeChecker(home, host, preset).run();
}

class TreeChecker {
  private readonly findings: Finding[] = [];
  private readonly failure: string;
  private readonly mount: Mount;

  constructor(
    private readonly home: Home,
    private readonly host: Host,
    private readonly preset: Preset | undefined,
  ) {
    this.mount = (preset ?? host).mount;
    if (preset) this.failure = t('The preset will not mount.');
    else
      this.failure = home.setup.release.layout.requiredRows ? t('The row will not start.') : t('DSH will not start.');
  }

  run(): Finding[] {
    const { mount, host, preset } = this;
    const instances = mount.instances.filter(
      ({ row }) =>
        (this.isAuthored(row.node) || row.overrides.some((entry) => this.isAuthored(entry))) && !isDamaged(row.node),
    );
    const entries = preset
      ? []
      : host.composition().applications.filter(({ entry }) => this.isAuthored(entry) && !isDamaged(entry));
    const sound = soundRows(this.home);
    // On the host, a row's group may lie in another entry.
    const unchecked = instances.filter(({ reading, parent }) => !sound.has(reading) || (!preset && parent));
    const faulty = this.checkRows(LOCAL_RULES, unchecked);
    for (const instance of unchecked) if (!faulty.has(instance)) sound.add(instance.reading);
    this.checkRows(WIDER_RULES, instances);
    this.apply(
      ENTRY_RULES,
      entries,
      (rule, entry, check) => rule.entry?.(entry, check),
      (report) => report,
    );
    this.checkTogether(mount, (report) => report);
    if (instances.some(({ row }) => row.get('disabled')?.kind === 'expression')) this.checkOtherPlatforms();
    return this.findings;
  }

  /** Returns the rows that were reported. */
  private checkRows(rules: RowRules, instances: readonly Instance[]): Set<Instance> {
    const faulty = new Set<Instance>();
    this.apply(
      rules.row,
      instances,
      (rule, instance, check) => rule.row?.(instance, check),
      (report, instance) => (faulty.add(instance) && this.isAuthored(report.at) ? report : undefined),
    );
    this.apply(
      rules.start,
      instances,
      (rule, instance, check) => rule.start?.(instance, check),
      (report, instance) => faulty.add(instance) && this.byState(this.onAuthored(report, instance), instance),
    );
    return faulty;
  }

  /** One check object serves every rule and subject, since this is the hot path of each keystroke. */
  private apply<Subject>(
    rules: readonly Rule[],
    subjects: readonly Subject[],
    call: (rule: Rule, subject: Subject, check: TreeCheck) => void,
    adjust: (report: Report, subject: Subject) => Report | undefined,
    mount = this.mount,
  ): void {
    const { home, host, preset, failure } = this;
    let rule: Rule;
    let subject: Subject;
    const report = (raw: Report): void => {
      const adjusted = adjust(raw, subject);
      if (adjusted) this.findings.push({ ...asFinding(rule, this.capSeverity(adjusted, mount)), failure });
    };
    const check = { home, host, preset, mount, failure, report };
    for (rule of rules) for (subject of subjects) call(rule, subject, check);
  }

  /** An error needs facts of this very release and, on the host, a row without which DSH or its sessions fail. */
  private capSeverity(report: Report, mount: Mount): Report {
    const { home, host, preset } = this;
    const { layout } = home.setup.release;
    const instance = report.severity === 'error' && mount.findInstanceAround(report.at);
    if (!instance) return report;
    const isOptional = !preset && instance.row.name !== ROLES.declaration && !isEssential(home, host, instance);
    if (isOptional || instance.plugin?.approximate) return { ...report, severity: 'warning' };
    const isFatalToAll =
      !preset &&
      layout.requiredRows &&
      instance.row.name !== ROLES.declaration &&
      report.message.includes(this.failure);
    return isFatalToAll
      ? { ...report, message: say(report.message, t('DSH cannot run sessions without it.')) }
      : report;
  }

  private checkTogether(mount: Mount, adjust: (report: Report) => Report | undefined): void {
    // We cannot know which other bundles a bundle that no profile uses is meant to run beside.
    const isGuess = !this.preset && this.host.candidate;
    const soften = (report: Report): Report =>
      isGuess && report.related?.some(({ at }) => at.file !== report.at.file) !== false
        ? {
            ...report,
            severity: milder(report.severity, 'warning'),
            isFinal: true,
            message: say(describeBase(this.host), report.message),
          }
        : report;
    this.apply(
      TREE_RULES,
      [mount],
      (rule, _mount, check) => rule.tree?.(check),
      (report) => adjust(soften(this.onCause(report))),
      mount,
    );
  }

  private checkOtherPlatforms(): void {
    const { mount, findings } = this;
    const seen = [mount];
    for (const platform of PLATFORMS) {
      const other = this.mountOn(platform);
      const isAlike = ({ instances }: Mount): boolean =>
        instances.every(({ enabled }, index) => enabled === other.instances[index]?.enabled);
      if (seen.some(isAlike)) continue;
      seen.push(other);
      const known = new Set(findings.map(({ at }) => placeOf(at)));
      const isNews = (report: Report): boolean => isSerious(report) && !known.has(placeOf(report.at));
      this.checkTogether(other, (report) => (isNews(report) ? elsewhere(report, platform) : undefined));
    }
  }

  private mountOn(platform: Platform): Mount {
    return this.preset ? this.preset.gatedFor(platform) : this.host.mountOn(platform);
  }

  /** Uncertainty never becomes an error, and a row that is off costs nothing until it is turned on. */
  private byState(report: Report, instance: Instance): Report {
    const isLost = this.mount.displaced.has(instance);
    if ((instance.starts && !isLost) || !report.message) return report;
    if (instance.starts !== false) return { ...report, severity: milder(report.severity, 'warning') };
    const platform = PLATFORMS.find((other) => this.mountOn(other).instanceOf(instance.row)?.starts);
    if (platform) return elsewhere(report, platform);
    return { ...report, severity: 'hint', message: say(t('If this row is turned on:'), report.message) };
  }

  private isAuthored({ file }: Span): boolean {
    const origin = this.preset ? undefined : this.host.composition().layerOf(file)?.origin;
    return origin !== 'shipped';
  }

  /** A clash among shipped rows is the doing of the entry that switched or rewired one of them. */
  private onCause(report: Report): Report {
    if (this.isAuthored(report.at)) return report;
    const { at, message, related = [] } = report;
    const heads = new Set([at, ...related.map((item) => item.at)]);
    const cause = this.mount.instances
      .filter(({ row }) => heads.has(row.head))
      .flatMap(({ row }) => ['disabled', 'isolate', 'inject'].flatMap((key) => row.pair(key) ?? []))
      .find(({ key }) => this.isAuthored(key));
    return cause ? { ...report, at: spanOf(cause), related: [{ at, message }, ...related], fixes: [] } : report;
  }

  /** A fault in a shipped row is the doing of the last entry that changed it. */
  private onAuthored(report: Report, { row }: Instance): Report {
    const entry = this.isAuthored(report.at)
      ? undefined
      : row.overrides.findLast((override) => this.isAuthored(override));
    return entry ? { ...report, at: entry.pairs[0]?.value ?? entry, fixes: [] } : report;
  }
}

const describeBase = (host: Host): string =>
  host.hasOwnBase
    ? t('On top of {0}:', host.bundleNames().map(shortName).join(', '))
    : t('In the profile "{0}":', host.profile);

function elsewhere(report: Report, platform: Platform): Report {
  const fixes = report.fixes?.map((fix) => fix && { ...fix, isGuess: true });
  return {
    ...report,
    fixes,
    severity: milder(report.severity, 'information'),
    message: say(t('On {0}:', platform), report.message),
  };
}
