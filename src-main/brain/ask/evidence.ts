import { overlap } from '../../base/dates.ts';
import { keyTermsOf } from '../search/query.ts';
import { withoutReferences } from '../search/references.ts';
import type { Found, Hit } from '../search/search.ts';

/** The share of the question's words that is enough by itself. With a model to ask, it takes more. */
const ENOUGH_WORDS = { alone: 0.45, withModel: 0.7 };
/** Beside a hit that holds the whole question, one that holds half of it is about something else. */
const SHARE_OF_FULLEST = 0.6;

/** Closeness must reach this after the two discounts below. */
const ENOUGH_MEANING = 0.29;
/** In a large or narrow brain something is close to any question, as the runners-up show. */
const CROWD_DISCOUNT = 0.3;
const CROWD = { from: 2, to: 8, least: 0.12 };
/** A shared word makes texts close without answering the rest of the question. */
const SHARED_WORD_DISCOUNT = 0.25;

/** Hits that score this well beside a convincing one are cited with it. */
const COMPANY = 0.75;

/** The hits worth citing, best first. None if no hit is convincing. */
export function convincing({ hits, trust, query, isAboutAnother }: Found): Hit[] {
  const runnersUp = hits
    .map(({ closeness }) => closeness)
    .sort((a, b) => b - a)
    .slice(CROWD.from, CROWD.to);
  const crowd = CROWD.least + runnersUp.reduce((sum, value) => sum + value - CROWD.least, 0) / (CROWD.to - CROWD.from);
  const readsLanguage = trust > 0.9;
  const enoughWords = Math.max(
    readsLanguage ? ENOUGH_WORDS.withModel : ENOUGH_WORDS.alone,
    ...hits.map(({ coverage }) => SHARE_OF_FULLEST * coverage),
  );
  const rest = withoutReferences(keyTermsOf(query), query.references);
  const matches = ({ coverage, closeness, matched, references, answersOpenQuery, signals }: Hit): boolean =>
    answersOpenQuery ||
    (rest.length === 0 ? references > 0 : signals.reference > 0 && rest.some((term) => matched.includes(term))) ||
    coverage >= enoughWords ||
    // Below 0, a doc may be close only by the date in its title.
    (readsLanguage &&
      signals.date >= 0 &&
      closeness - CROWD_DISCOUNT * crowd - SHARED_WORD_DISCOUNT * coverage >= ENOUGH_MEANING);
  // All editions in a series are close to a question that names it. The one asked for must hold its subject, and no other counts.
  const answers = (hit: Hit): boolean =>
    hit.edition ? hit.edition.isWanted && (hit.edition.coverage ?? 1) >= ENOUGH_WORDS.alone : matches(hit);
  const isOfTheTime = ({ filing }: Hit): boolean | undefined =>
    query.period && filing?.period && overlap(filing.period, query.period);
  const answering = new Set(hits.flatMap((hit) => (isOfTheTime(hit) && answers(hit) ? hit.filing?.series : [])));
  const timely = hits
    .filter(({ candidate }) => !isAboutAnother(candidate))
    .filter((hit) =>
      hit.edition ? hit.edition.isWanted : isOfTheTime(hit) !== false || !answering.has(hit.filing?.series),
    );
  const first = timely.find(answers);
  return first ? timely.filter((hit) => hit.score >= COMPANY * first.score || answers(hit)) : [];
}
