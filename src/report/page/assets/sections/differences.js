// The verdict of the paired tests, and both models' figures side by side.

// What each figure that the verdict may rest on is about.
const MEANING_OF_FIGURE = {
  'accuracy': 'Answering rightly',
  'aurc': 'Being right where it is most confident',
  'average_precision': 'Putting the positives at the top',
  'roc_auc': 'Telling positives from negatives',
  'macro.average_precision': 'Ranking the average tag',
  'subset_accuracy': 'Getting every tag of a row right',
};

// The label and the format of a figure such as "accuracy" or "recall@0.15".
function comparedFigure(metric) {
  const [name, threshold] = metric.split('@');
  return FIGURES.get(metric) ?? [capitalised(name) + (threshold ? ` at ${threshold}` : ''), percent];
}

const gapText = (metric, value) =>
    signed(value, comparedFigure(metric)[1] === percent ? percentagePoints : decimal);

function verdict({better}) {
  if (better === 'untested') return el('span.faint', 'Not tested');
  if (better === 'unclear') return el('span.faint', 'Could be chance');
  return el('strong', legendEntry(better === 'A' ? 'first' : 'second', `${better} is better`));
}

function winsByPart({tested, a, b, listed}, things) {
  const side = (letter, wins) => {
    const names = listed.filter(({better}) => better === letter).slice(0, 3);
    return [`${letter} is better on `, el('strong', count(wins)),
            names.length > 0 && wins <= 3 &&
                [' (', names.map(({name}, place) => [place > 0 && ', ', userText(name)]), ')']];
  };
  const rest = tested - a - b;
  return tested > 0 && el('li', el('span', `Of ${count(tested)} ${things}`),
      el('span', side('A', a), ', and ', side('B', b), '.', rest > 0 && ` On ${count(rest)} it is unclear.`,
         tested >= 20 && ` Chance alone would favour one or the other on about ${Math.round(tested / 20)}.`));
}

function whichIsBetterCard(report, models) {
  const deciding = report.differences.filter(({metric}) => report.deciding_metrics.includes(metric));
  const line = (row) => {
    const [label, format] = comparedFigure(row.metric);
    return el('li', el('span', MEANING_OF_FIGURE[row.metric]), el('span', verdict(row), ` · ${label} ` +
        `${format(row.a)} for A, ${format(row.b)} for B${row.higher_is_better ? '' : '; lower is better'}`));
  };
  return el('div.card.judgement', el('p.lead', el('strong', userText(report.verdict))),
      el('ul', deciding.map(line), winsByPart(report.slice_verdicts, 'slices'),
         report.class_verdicts &&
             winsByPart(report.class_verdicts, models[0].view === 'tags' ? 'tags' : 'classes')));
}

function differencesTable(label, rows, nameOf, options) {
  const figure = (row, value) => comparedFigure(row.metric)[1](value);
  const interval = (row) => row.interval?.map((end) => gapText(row.metric, end)).join(' to ');
  // A phone has no room for the interval's column, so the stylesheet puts it under the verdict.
  const judged = (row) =>
      withAttributes(el('span', verdict(row)), row.interval ? {'data-interval': interval(row)} : {});
  const columns = [
    {label, cell: nameOf},
    {label: 'A', cell: (row) => figure(row, row.a)},
    {label: 'B', cell: (row) => figure(row, row.b)},
    {label: 'A − B', cell: (row) => gapText(row.metric, row.difference)},
    {label: '95% interval', cell: interval},
    {label: 'p-value', cell: ({p_value: p}) => known(p) && (p < 1e-4 ? '< 0.0001' : decimal(p))},
    {label: 'Verdict', words: true, cell: judged},
  ];
  const {element} = new DataTable(`Differences by ${label.toLowerCase()}`, columns, rows, options);
  element.classList.add('verdicts');
  return element;
}

function partDifferences(verdicts, thing) {
  const {metric, listed, all} = verdicts ?? {listed: []};
  return listed.length > 0 && [
    el('h3.owner', `${comparedFigure(metric)[0]} by ${thing}, the clearest differences first`),
    differencesTable(capitalised(thing), listed, ({name}) => userText(name), {limit: 10}),
    listed.length < all && note(`Listed: ${count(listed.length)} of ${count(all)}. The others are ` +
        'left out; ', el('code', '--json'), ' has all.'),
  ];
}

function differencesSection(report, models) {
  const nameOf = ({metric, higher_is_better: higherIsBetter}) =>
      [FIGURES.has(metric) ? figureName(metric, models[0].view) : comparedFigure(metric)[0],
       !higherIsBetter && el('span.faint', ' (lower is better)')];
  return section('differences', 'The tests',
      intro('Both models answered the same rows, so the tests are paired. Each stands alone: ' +
            'among many figures, one may differ by chance.'),
      report.groups !== '' && intro(userText(report.groups)),
      differencesTable('Figure', report.differences, nameOf),
      warningList(report, models, true),
      partDifferences(report.slice_verdicts, 'slice'),
      partDifferences(report.class_verdicts, models[0].view === 'tags' ? 'tag' : 'class'));
}
