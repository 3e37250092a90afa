import type { ReactNode } from 'react';
import { holdings } from '../kit/format.ts';
import { useHealth, useSettings } from '../kit/shared-reads.ts';
import { Notice } from '../kit/states.tsx';

/** As the brain stores it. */
const domainOf = (typed = ''): string => typed.trim().toLowerCase().normalize() || 'default';

export const useDefaultDomain = (): string => domainOf(useSettings().data?.values.BRAIN_DEFAULT_DOMAIN);

/** For a note that is, or is about to be, in this domain. */
export function OtherDomainHint({ domain }: { domain: string }): ReactNode {
  const usual = useDefaultDomain();
  if (!domain.trim() || domainOf(domain) === usual) return null;
  return (
    <Notice tone="info" title={`Your AI apps look in “${usual}”, so they will not find this by themselves`}>
      Tell them to look in the domain “{domainOf(domain)}”.
    </Notice>
  );
}

/** For a default domain that is being changed, or that holds nothing while others do. */
export function DefaultDomainHint({ domain }: { domain: string }): ReactNode {
  const [saved, chosen] = [useDefaultDomain(), domainOf(domain)];
  const domains = useHealth('').data?.domains ?? [];
  const isEmpty = !domains.some((each) => each.domain === chosen);
  const left = domains.find((each) => each.domain !== chosen && each.domain === saved) ?? (isEmpty && domains[0]);
  if (!left) return null;
  const held = holdings({ memories: left.memory_count, docs: left.doc_count, facts: left.fact_count });
  return (
    <Notice tone="warn" title={`Your AI apps will not find what is in “${left.domain}”: ${held}`}>
      They look only in “{chosen}”, unless you tell them another domain. Nothing is moved or deleted.
    </Notice>
  );
}
