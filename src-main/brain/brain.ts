import type { Fetch } from '../base/network.ts';
import { recutDocsSoon } from './docs/recut.ts';
import type { Model } from './semantic/model.ts';
import { Semantic } from './semantic/semantic.ts';
import type { BrainDatabase } from './store/database.ts';
import { Store } from './store/store.ts';

export type BrainOptions = {
  database: BrainDatabase;
  company: string;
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

  constructor({ database, company, model, fetch }: BrainOptions) {
    this.semantic = model && new Semantic(new Store(database, company), model);
    this.store = new Store(database, company, database.db, () => this.semantic?.indexSoon());
    this.fetch = fetch;
    recutDocsSoon(this.store, async () => this.semantic?.caughtUp());
  }
}
