import { useSyncExternalStore } from 'react';
import { PAGES, type Page } from '../../src-main/panel/pages.ts';
import { askBeforeLeaving } from './unsaved.ts';

export { PAGES, type Page };

type Params = Record<string, string | undefined>;

const listeners = new Set<() => void>();

/** It lags behind the address while the user is asked about an unsaved form. */
let shownHash = location.hash;

addEventListener('hashchange', () => {
  if (location.hash === shownHash) return;
  askBeforeLeaving({
    discard() {
      shownHash = location.hash;
      for (const notify of listeners) notify();
    },
    keep: () => location.assign(shownHash || '#'),
  });
});

function onRouteChange(notify: () => void): () => void {
  listeners.add(notify);
  return () => listeners.delete(notify);
}

/** The page and its parameters, from an address such as `#/memory?tab=docs`. */
export function useRoute(): { page: Page; params: Params } {
  const hash = useSyncExternalStore(onRouteChange, () => shownHash);
  const [name = '', query] = hash.slice('#/'.length).split('?');
  return {
    page: Object.hasOwn(PAGES, name) ? (name as Page) : 'home',
    params: Object.fromEntries(new URLSearchParams(query)),
  };
}

export function hrefOf(page: Page, params: Params = {}): string {
  const query = new URLSearchParams(Object.entries(params).filter((entry): entry is [string, string] => !!entry[1]));
  return query.size > 0 ? `#/${page}?${query}` : `#/${page}`;
}

export function go(page: Page, params?: Params): void {
  if (page === 'preview') window.open(hrefOf(page), 'brand-preview', 'popup,width=1320,height=860')?.focus();
  else location.hash = hrefOf(page, params);
}

/** Notes what a page shows, so that Back returns to it, without adding a step to the history. */
export const stay = (page: Page, params?: Params): void => location.replace(hrefOf(page, params));
