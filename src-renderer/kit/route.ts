import { useSyncExternalStore } from 'react';
import { PAGES, type Page } from '../../src-main/panel/pages.ts';
import { askBeforeLeaving } from './unsaved.ts';

export { PAGES, type Page };

type Params = Record<string, string | undefined>;
type Route = { page: Page; params: Params };

const listeners = new Set<() => void>();

/** It lags behind the address while the user is asked about an unsaved form. */
let shownHash = location.hash;

function showAddress(): void {
  shownHash = location.hash;
  for (const notify of listeners) notify();
}

addEventListener('hashchange', () => {
  if (location.hash !== shownHash)
    askBeforeLeaving({ discard: showAddress, keep: () => location.assign(shownHash || '#') });
});

function onRouteChange(notify: () => void): () => void {
  listeners.add(notify);
  return () => listeners.delete(notify);
}

/** The page and its parameters, from an address such as `#/memory?tab=docs`. */
export function currentRoute(): Route {
  const [name = '', query] = shownHash.slice('#/'.length).split('?');
  return {
    page: Object.hasOwn(PAGES, name) ? (name as Page) : 'home',
    params: Object.fromEntries(new URLSearchParams(query)),
  };
}

export function useRoute(): Route {
  useSyncExternalStore(onRouteChange, () => shownHash);
  return currentRoute();
}

export function hrefOf(page: Page, params: Params = {}): string {
  const query = new URLSearchParams(Object.entries(params).filter((entry): entry is [string, string] => !!entry[1]));
  return query.size > 0 ? `#/${page}?${query}` : `#/${page}`;
}

export function go(page: Page, params?: Params): void {
  if (page === 'preview') window.open(hrefOf(page), 'brand-preview', 'popup,width=1320,height=860')?.focus();
  else location.hash = hrefOf(page, params);
}

/** Typed text that is kept in the address, so that Back returns to it. Typing adds no step to the history, and drops the parameters in `resets`. */
export function useParameter(name: string, resets: string[] = []): [value: string, set: (value: string) => void] {
  const { page, params } = useRoute();
  function set(value: string): void {
    history.replaceState(
      null,
      '',
      hrefOf(page, { ...params, ...Object.fromEntries(resets.map((other) => [other, ''])), [name]: value }),
    );
    showAddress();
  }
  return [params[name] ?? '', set];
}
