// What the pages about a policy begin with.

function titledHeader(kind, title, ...facts) {
  document.title = title ? `${title} · ${kind}` : kind;
  return el('header',
      title && el('p.kind', kind),
      el('h1', userText(title || kind)),
      el('p.facts', facts.filter(Boolean).join(' · ')));
}

// `tone` is 'first' for good news, 'second' for bad and 'guide' for neither.
function verdictCard(tone, headline, ...paragraphs) {
  return withAttributes(
      el(`div.card.verdict.${tone}`, el('p.lead', el('strong', headline)),
         paragraphs.filter(Boolean).map((words) => el('p', words))),
      {id: 'verdict'});
}

const warningsBox = (warnings) =>
    warnings.length > 0 && el('ul.warnings', warnings.map((text) => el('li', text)));
