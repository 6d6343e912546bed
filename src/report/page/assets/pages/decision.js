// The page of `neural threshold --report`: one decision, for someone who must approve it.

const ALL_ROWS = 10000;
const WAY_LOOKS = {accepted: 'first', reviewed: 'guide', rejected: 'second'};

// A share of all rows, as rows in 10,000.
const inAllRows = (share) => (share > 0 && share * ALL_ROWS < 0.5 ?
    'under 1' : count(Math.round(share * ALL_ROWS)));

const wrongShare = (ways) => ways.wrongly_accepted + ways.wrongly_rejected;

function waysBar(ways) {
  const parts = Object.entries(WAY_LOOKS).filter(([way]) => ways[way] > 0);
  return withAttributes(
      el('span.ways', parts.map(([way, look]) => withShare(el(`i.${look}`), ways[way] / ALL_ROWS))),
      {role: 'img', 'aria-label': parts.map(([way]) => `${count(ways[way])} ${way}`).join(', ')});
}

// Four telling digits, however near to 1 it lies. All of them show under the pointer.
function roughThreshold(digits) {
  const nines = /^0\.(9*)/.exec(digits)?.[1].length ?? 0;
  const rough = String(Number(Number(digits).toPrecision(Math.min(4 + nines, 17))));
  if (Number(rough) === Number(digits) || !known(Number(digits))) return digits;
  return withAttributes(el('span', `≈\u2009${rough}`), {title: digits});
}

function decisionVerdict({guaranteed, promise, advice}, {met, aim, reviewed}) {
  if (!met) return verdictCard('second', `The target, ${aim}, cannot be met`, promise, advice);
  const decided = reviewed === 0 ? 'every row' : `${count(ALL_ROWS - reviewed)} of 10,000 rows`;
  return verdictCard(guaranteed ? 'first' : 'guide',
      `${guaranteed ? 'Guaranteed' : 'No guarantee'}: ${aim}`,
      ['A rule on the model’s scores decides ', el('strong', decided), ' without a person.'],
      promise);
}

function waysSection({positive, reject_word: rejectWord}, ways) {
  const card = (way, title, ...details) => el(`div.card.way.${way}`,
      el('h3', legendEntry(`${WAY_LOOKS[way]}.block`, title)), el('p.share', count(ways[way])),
      details.filter(Boolean).map((detail) => el('p.faint', detail)));
  const wrong = (share) => `Wrong among them: ${inAllRows(share)}.`;
  const score = positive === null ? 'Confidence' : 'Score';
  return section('ways', 'Where 10,000 rows go',
      intro(`As the ${count(ways.rows)} labelled rows fell. New rows will differ a little.`),
      waysBar(ways),
      el('div.way-cards',
         ways.accepted > 0 && card('accepted',
             positive === null ? 'The model’s answer stands' : ['Accepted as ', userText(positive)],
             wrong(ways.wrongly_accepted),
             ways.threshold && [`${score} from `, roughThreshold(ways.threshold), '.']),
         ways.reviewed > 0 && card('reviewed', 'Go to a person', 'The model is not sure enough.'),
         ways.rejected > 0 && card('rejected', ['Rejected unseen, as not ', userText(positive)],
             wrong(ways.wrongly_rejected),
             ways.reject_threshold &&
                 [`${score} ${rejectWord} `, roughThreshold(ways.reject_threshold), '.'])));
}

const figureColumn = (label, key, format) => ({label, value: (row) => row[key], format});

const nameColumn = (label) =>
    ({label, value: (row) => row.name, cell: (row) => userText(row.name || '(empty)')});

const thresholdColumn = (label, key) => ({
  label,
  value: (row) => Number(row[key] ?? NaN),
  cell: (row) => (row[key] === null ? el('span.faint', 'none') : roughThreshold(row[key])),
});

const waysColumn = {label: 'Where they go', words: true, cell: (row) =>
    (row.met ? waysBar(row) : el('span.faint', capitalised(row.cause)))};

function decisionSlicesSection(page, chosen) {
  const {slices, slice_noun: noun} = page;
  const share = (rows) => percent(rows / ALL_ROWS, 1);
  const columns = [
    nameColumn(capitalised(noun)),
    figureColumn('Rows', 'rows', count),
    chosen.accepted > 0 && [figureColumn('Accepted', 'accepted', share),
                            figureColumn('Right', 'precision', percent),
                            thresholdColumn('Accept from', 'threshold')],
    chosen.rejected > 0 && [figureColumn('Rejected', 'rejected', share),
                            figureColumn('Rightly', 'npv', percent),
                            thresholdColumn(`Reject ${page.reject_word}`, 'reject_threshold')],
    waysColumn,
  ];
  return section('slices', `Each ${noun} at its threshold`,
      intro(`Thresholds were found for ${count(chosen.slices_met)} of ${count(page.slice_count)}. `,
            `A ${noun} with none, or one never seen, goes to a person.`),
      new DataTable(noun, columns.flat().filter(Boolean), slices, {limit: 30}).element,
      slices.length < page.slice_count && note(`These are the largest ${count(slices.length)}.`));
}

function answeredClassesSection({classes, class_count: all, precision_target: target}) {
  const isBelow = ({precision}) => target !== null && precision < target;
  const columns = [
    nameColumn('Answer'),
    figureColumn('Accepted', 'accepted', count),
    figureColumn('Wrong', 'wrong', count),
    figureColumn('Right', 'precision', percent),
    classes.some(isBelow) && {label: 'Target', words: true,
                              cell: (row) => (isBelow(row) ? el('span.flag', 'Below') : '')},
  ];
  return section('classes', 'The accepted rows, by answer',
      intro('Counts of the labelled rows, the least precise class first.',
            target !== null && ' The target is for all classes together, not for each.'),
      new DataTable('Classes', columns.filter(Boolean), classes, {limit: 10}).element,
      classes.length < all && note(`These are ${count(classes.length)} of ${count(all)}.`));
}

function otherTargetsSection(page, chosen) {
  const ifMet = (text) => (row) => (row.met ? text(row) : '–');
  const change = (row) =>
      (row === chosen ? el('strong', 'chosen') : signed(row.reviewed - chosen.reviewed, count));
  const columns = [
    {label: 'Target',
     cell: (row) => el(row === chosen ? 'strong' : 'span', userText(capitalised(row.aim)))},
    {label: 'To a person', cell: (row) => (row.met ? count(row.reviewed) : 'not met')},
    chosen.met && {label: 'Change', cell: ifMet(change)},
    page.targets.some((row) => row.rejected > 0) &&
        [{label: 'Accepted', cell: ifMet((row) => count(row.accepted))},
         {label: 'Rejected', cell: ifMet((row) => count(row.rejected))}],
    {label: 'Decided wrongly', cell: ifMet((row) => inAllRows(wrongShare(row)))},
    page.slice_count > 0 && {label: `${capitalised(page.slice_plural)} with a threshold`,
                             cell: (row) => count(row.slices_met)},
    waysColumn,
  ];
  return section('targets', 'What a stricter or looser target would cost',
      intro('In rows of 10,000. A target that is picked from this table is best confirmed on ',
            'fresh rows, since the guarantee is for one that was fixed beforehand.'),
      new DataTable('Targets', columns.flat().filter(Boolean), page.targets).element);
}

function assumptionSection({assumption, notes}) {
  return section('assumption', assumption ? 'What the promise rests on' : 'About these rows',
      assumption && [
        intro(assumption),
        intro('When the rows change, the promise ends, and the scores alone may not show it. So ',
              'have a random sample of the decided rows checked, and run ',
              el('code', 'neural audit'), ' on them.'),
      ],
      notes.map((text) => intro(text)));
}

function drawDecision(main, page) {
  const chosen = page.targets.find(({kind}) => kind === 'chosen');
  fill(main,
      titledHeader('Decision report', page.title, countOf(chosen.rows, 'labelled row')),
      decisionVerdict(page, chosen),
      page.decides && waysSection(page, chosen),
      page.targets.length > 1 && otherTargetsSection(page, chosen),
      page.slices.length > 0 && decisionSlicesSection(page, chosen),
      page.classes.length > 0 && answeredClassesSection(page),
      (page.assumption !== '' || page.notes.length > 0) && assumptionSection(page));
}
