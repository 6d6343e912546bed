// What the pages about a policy begin with.

function titledHeader(kind, title, ...facts) {
  document.title = title ? `${title} · ${kind}` : kind;
  return el('header',
      title && el('p.kind', kind),
      el('h1', userText(title || kind)),
      factsLine(facts));
}

// A flag such as --wait must not break at its dashes.
const withFlags = (words) => (typeof words !== 'string' ? words :
    words.split(/(--[a-z][a-z-]*)/).map((part, place) => (place % 2 ? el('code', part) : part)));

// `tone` is 'first' for good news, 'second' for bad and 'guide' for neither.
function verdictCard(tone, headline, ...paragraphs) {
  return withAttributes(
      el(`div.card.verdict.${tone}`, el('p.lead', el('strong', headline)),
         paragraphs.filter(Boolean).map((words) => el('p', withFlags(words)))),
      {id: 'verdict'});
}

const warningsBox = (warnings) =>
    warnings.length > 0 && el('ul.warnings', warnings.map((text) => el('li', withFlags(text))));
