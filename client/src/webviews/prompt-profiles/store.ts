import type { Operation, Subject, Variables } from '../../../../server/src/protocol/messages';
import type { EntryView, Kind, Overview } from '../../../../server/src/protocol/prompt-profiles';
import { remember } from '../post';
import { Drafts } from './drafts';
import type { ToPage } from './messages';
import { perform } from './panel';

export type Tab = NonNullable<Subject['tab']>;

/** What the page shows. `onChange` draws it again. */
export class Store {
  overview: Overview | undefined;
  tab: Tab = 'profiles';
  /** Why the last change was refused. */
  refusal = '';
  /** The values that the user gave the preview's variables. */
  samples: Variables = {};
  readonly drafts: Drafts;
  private readonly selection: Partial<Record<Kind, string>> = {};

  constructor(private readonly onChange: () => void) {
    this.drafts = new Drafts((kind, key) => this.stored(kind).find((entry) => entry.key === key), onChange);
  }

  hear(message: ToPage): void {
    if (message.kind === 'select') this.select(message.subject);
    if (message.kind === 'drafts') this.drafts.restore(message.drafts);
    if (message.kind === 'samples') this.samples = { ...this.samples, ...message.variables };
    if (message.kind === 'changed' && message.overview) {
      this.overview = message.overview;
      this.drafts.retry();
    }
    if (message.kind !== 'reply' && message.kind !== 'drafts') this.onChange();
  }

  select({ tab, promptProfile, promptSection }: Subject): void {
    this.selection.profile = promptProfile ?? this.selection.profile;
    this.selection.section = promptSection ?? this.selection.section;
    this.tab = tab ?? (promptSection ? 'sections' : promptProfile ? 'profiles' : this.tab);
    const { profile, section } = this.selection;
    remember({ tab: this.tab, promptProfile: profile, promptSection: section } satisfies Subject);
    this.dismiss();
  }

  /** Those in the file, and those that left it while the user was typing in them. */
  entries<Entry extends EntryView>(kind: Kind): Entry[] {
    return [...this.stored(kind), ...this.drafts.orphans(kind)] as Entry[];
  }

  selected<Entry extends EntryView>(kind: Kind): Entry | undefined {
    const entries = this.entries<Entry>(kind);
    return entries.find(({ key }) => key === this.selection[kind]) ?? entries[0];
  }

  /** Makes a change, and says whether it was made. */
  async change(operation: Operation): Promise<boolean> {
    this.dismiss();
    try {
      await perform(operation);
      return true;
    } catch (error) {
      this.refusal = (error as Error).message;
      this.onChange();
      return false;
    }
  }

  dismiss(): void {
    this.refusal = '';
    this.onChange();
  }

  private stored(kind: Kind): readonly EntryView[] {
    return (kind === 'section' ? this.overview?.sections : this.overview?.profiles) ?? [];
  }
}
