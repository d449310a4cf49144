/** What became of the entry points for one target. */

const OUTCOMES = ['accepted', 'rejected', 'crashed', 'inexpressible', 'skipped'];
const EXAMPLES = 3;

/** Without the names and numbers that differ from one shader to the next. */
const causeOf = (message) =>
  message
    .split('\n')[0]
    .replace(/^(ERROR: \S+:\d+|\d+): /, '')
    .replace(/\b\d+\b/g, 'N')
    .replace(/(?<=\s)['‘][^'’]*['’]|^'[^']*'(?= : (?!no matching))/g, "'…'");

function printCauses(outcome, results) {
  const causes = new Map();
  for (const result of results) {
    const cause = causeOf(result.message);
    (causes.get(cause) ?? causes.set(cause, []).get(cause)).push(result);
  }
  for (const [cause, members] of [...causes].sort(([, a], [, b]) => b.length - a.length)) {
    const fromWgsl = members.filter(({ language }) => language === 'WGSL').length;
    console.log(`${String(members.length).padStart(5)} ${outcome} (${fromWgsl} from WGSL): ${cause}`);
    if (outcome !== 'rejected' && outcome !== 'crashed') continue;
    for (const { name, message } of members.slice(0, EXAMPLES))
      console.log(`        ${name}: ${message.slice(0, 400)}`);
  }
}

const percent = (part, whole) => `${(whole === 0 ? 0 : (100 * part) / whole).toFixed(1)}%`;
const having = (results, outcome) => results.filter((result) => result.outcome === outcome);

function tally(results) {
  const count = (outcome) => having(results, outcome).length;
  return { passed: count('accepted'), failed: count('rejected') + count('crashed') };
}

/** Each result has a `name`, a `language`, an `outcome`, and unless it was accepted a `message`. */
export function report(title, results) {
  console.log(`\n${title}`);
  for (const outcome of OUTCOMES.slice(1)) printCauses(outcome, having(results, outcome));
  for (const language of new Set(results.map((result) => result.language))) {
    const members = results.filter((result) => result.language === language);
    const { passed, failed } = tally(members);
    const counts = OUTCOMES.map((outcome) => `${having(members, outcome).length} ${outcome}`).join(', ');
    const inexpressible = percent(having(members, 'inexpressible').length, members.length);
    const shares = `${percent(passed, passed + failed)} of those judged are accepted, ${inexpressible} of all inexpressible`;
    console.log(`${title}, from ${language}: ${counts} (${shares})`);
  }
  return tally(results);
}
