import { t } from '@vscode/l10n';
import { addTo } from '../base/collections';
import { contains, type Span } from '../yaml/nodes';
import { say } from './fixes';
import { RULES } from './index';
import { milder, type Finding, SEVERITIES, type Severity } from './rule';

interface Account {
  finding: Finding;
}

const RANKS = new Map(RULES.map(({ code }, index) => [code, index]));
/** Findings are looked up by stretches of this many characters, so that a file full of them stays quick. */
const STRETCH = 256;

const stretchOf = (offset: number): number => Math.floor(offset / STRETCH);

/** Keeps the first rule's account of each mistake. One with no message only keeps later rules quiet. */
export function oneEach(findings: readonly Finding[]): Finding[] {
  const accounts: Account[] = [];
  const byStretch = new Map<number, Account[]>();
  const accountOf = (finding: Finding, place: Span | undefined): Account | undefined =>
    place && byStretch.get(stretchOf(place.start))?.find((account) => accountsFor(account.finding, finding, place));

  for (const finding of mergeGroups(findings).toSorted((a, b) => (RANKS.get(a.rule) ?? 0) - (RANKS.get(b.rule) ?? 0))) {
    const cause = accountOf(finding, finding.at) ?? accountOf(finding, finding.origin);
    if (cause) {
      cause.finding = withConsequence(cause.finding, finding);
      continue;
    }
    const account = { finding };
    const { start, end } = finding.explains?.within ?? finding.at;
    accounts.push(account);
    addTo(byStretch, stretchOf(finding.at.start), account);
    for (let stretch = stretchOf(start); stretch <= stretchOf(end); stretch++) addTo(byStretch, stretch, account);
  }
  return accounts.map(({ finding }) => finding).filter(({ message }) => message);
}

function mergeGroups(findings: readonly Finding[]): Finding[] {
  const groups = Map.groupBy(findings, (finding) =>
    finding.groupKey === undefined ? finding : `${finding.rule} ${finding.groupKey}`,
  );
  return [...groups.values()].map((group) => {
    const [first, ...others] = group.toSorted((a, b) => a.at.start - b.at.start) as [Finding, ...Finding[]];
    if (others.length === 0) return first;
    const severity = SEVERITIES.find((level) => group.some((finding) => finding.severity === level)) as Severity;
    const related = others.map(({ at }) => ({ at, message: t('Also affected') }));
    return { ...first, severity, related: [...(first.related ?? []), ...related] };
  });
}

function accountsFor(cause: Finding, { rule, message }: Finding, place: Span): boolean {
  const isSamePlace = contains(cause.at, place) && contains(place, cause.at);
  const { within, rules } = cause.explains ?? {};
  if (cause.rule === rule && !rules?.includes(rule)) return isSamePlace && cause.message === message;
  const isAboutFile = cause.at.start === 0;
  return (isSamePlace && !isAboutFile) || (!!within && contains(within, place) && (!rules || rules.includes(rule)));
}

/** A worse consequence lends the cause its severity, and says why beside it. */
function withConsequence(cause: Finding, { at, severity, message, failure }: Finding): Finding {
  if (cause.isFinal || milder(cause.severity, severity) === severity) return cause;
  const isNews = !!failure && message.includes(failure) && !cause.message.includes(failure);
  const related = [...(cause.related ?? []), { at, message }];
  return { ...cause, severity, related, message: say(cause.message, isNews && failure) };
}
