import type { Fetch } from '../base/network.ts';
import { recutDocsSoon } from './docs/recut.ts';
import type { Model } from './semantic/model.ts';
import { Semantic } from './semantic/semantic.ts';
import type { BrainDatabase } from './store/database.ts';
import type { Member } from './store/member.ts';
import { Store } from './store/store.ts';

export type BrainOptions = {
  database: BrainDatabase;
  company: string;
  /** The caller, on a shared server. */
  member?: Member;
  /** Without one, recall goes by keywords alone. */
  model?: Model;
  /** Reaches the language model that words answers, if the user has set one. */
  fetch?: Fetch;
};

/** One company's brain, as one caller sees it. It holds no state, so making one costs nothing. */
export class Brain {
  readonly store: Store;
  readonly semantic?: Semantic;
  readonly fetch?: Fetch;

  constructor({ database, company, member, model, fetch }: BrainOptions) {
    this.store = new Store(database, company, { member, afterWrite: () => this.semantic?.indexSoon() });
    this.semantic = model && new Semantic(this.store, model);
    this.fetch = fetch;
    recutDocsSoon(this.store.forUpkeep(), async () => this.semantic?.caughtUp());
  }
}
