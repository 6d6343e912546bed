// The page of `neural threshold --report`: one decision, for someone who must approve it.

const ALL_ROWS = 10000;
const WAY_LOOKS = {accepted: 'first', reviewed: 'guide', rejected: 'second'};

// A share of all rows, as rows in 10,000.
const inAllRows = (share) => (share > 0 && share * ALL_ROWS < 0.5 ?
    'under 1' : count(Math.round(share * ALL_ROWS)));

const wrongShare = (ways) => ways.wrong_in_all ?? ways.wrongly_accepted + ways.wrongly_rejected;

const shareOfAll = (share) => percent(share, 1);

const defers = ({accuracy_target: target}) => target !== null;
const wrongWord = ({goal}) => (goal === 'agreement' ? 'differ' : 'wrong');

function waysBar(ways) {
  const parts = Object.entries(WAY_LOOKS).filter(([way]) => ways[way] > 0);
  return withAttributes(
      el('span.ways', parts.map(([way, look]) => withShare(el(`i.${look}`), ways[way]))),
      {role: 'img', 'aria-label': parts.map(([way]) => `${shareOfAll(ways[way])} ${way}`).join(', ')});
}

// Four telling digits, however near to 1 it lies. All of them show under the pointer.
function roughThreshold(digits) {
  const nines = /^0\.(9*)/.exec(digits)?.[1].length ?? 0;
  const rough = String(Number(Number(digits).toPrecision(Math.min(4 + nines, 17))));
  if (Number(rough) === Number(digits) || !known(Number(digits))) return digits;
  return withAttributes(el('span', `≈\u2009${rough}`), {title: digits});
}

function decisionVerdict(page, {met, aim, reviewed, saved}) {
  const {guaranteed, standing, promise, advice} = page;
  if (!met) return verdictCard('second', `The target, ${aim}, cannot be met`, promise, advice);
  const unit = page.of_tags ? 'pairs of a row and a tag' : 'rows';
  const decided = el('strong', `${shareOfAll(1 - reviewed)} of the ${unit}`);
  return verdictCard(guaranteed ? 'first' : 'guide',
      `${guaranteed ? capitalised(standing) : 'No guarantee'}: ${aim}`,
      defers(page) ?
          ['The cheap model answers ', decided, ', and the dear one the rest.', known(saved) &&
              ` That costs ${percent(Math.abs(saved), 1)} ${saved < 0 ? 'more' : 'less'} than the dear model alone.`] :
          ['A rule on the model’s scores decides ', decided, ' without a person.'],
      promise);
}

// What was seen, and beside it what is promised, so that the first is not taken for the second.
// `decided` and `wrong` are shares of all rows.
function wrongLines(page, decided, wrong, target) {
  const isPromised = page.guaranteed && target !== null;
  return [
    isPromised && el('strong', `The promise allows up to ${plainPercent(1 - target)} of these to ` +
        `${wrongWord(page) === 'wrong' ? 'be wrong' : 'differ'}.`),
    `In the sample, ${percent(wrong / decided)} of these ` +
        `${wrongWord(page) === 'wrong' ? 'were wrong' : 'differed'}.`,
    `For every 10,000 rows that come in, that is ${inAllRows(wrong)}` +
        (isPromised ? `, where the promise allows ${inAllRows((1 - target) * decided)}.` : '.'),
  ];
}

function waysSection(page, ways) {
  const {positive, reject_word: rejectWord} = page;
  const card = (way, title, ...details) => el(`div.card.way.${way}`,
      el('h3', legendEntry(`${WAY_LOOKS[way]}.block`, title)), el('p.share', shareOfAll(ways[way])),
      details.filter(Boolean).map((detail) => el('p.faint', detail)));
  const score = positive === null ? 'Confidence' : 'Score';
  const accepted = defers(page) ? 'The cheap model answers' : 'The model’s answer stands';
  return section('ways', 'Where the rows go',
      intro(`As the ${count(page.rows)} rows of the sample fell. New rows will differ a little.`),
      waysBar(ways),
      el('div.way-cards',
         ways.accepted > 0 && card('accepted',
             positive === null ? accepted : ['Accepted as ', userText(positive)],
             ...wrongLines(page, ways.accepted, ways.wrongly_accepted, page.precision_target),
             ways.threshold && [`${score} from `, roughThreshold(ways.threshold), '.']),
         ways.reviewed > 0 && card('reviewed',
             defers(page) ? 'The dear model answers' : 'Go to a person',
             `The ${defers(page) ? 'cheap ' : ''}model is not sure enough.`),
         ways.rejected > 0 && card('rejected', ['Rejected unseen, as not ', userText(positive)],
             ...wrongLines(page, ways.rejected, ways.wrongly_rejected, page.npv_target),
             page.missed_share !== null && ['They include ', el('strong', percent(page.missed_share, 1)),
                                            ' of all the rows of ', userText(positive), '.'],
             ways.reject_threshold &&
                 [`${score} ${rejectWord} `, roughThreshold(ways.reject_threshold), '.']),
         defers(page) && el('div.card.way', el('h3', 'All answers together'),
             wrongLines(page, 1, ways.wrong_in_all, page.accuracy_target)
                 .filter(Boolean).map((detail) => el('p.faint', detail)))));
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
    [(row.met || row.accepted + row.rejected > 0) && waysBar(row),
     !row.met && el('span.faint', capitalised(row.cause))]};

function decisionSlicesSection(page, chosen) {
  const {slices, slice_noun: noun} = page;
  const columns = [
    nameColumn(capitalised(noun)),
    figureColumn('Rows', 'rows', count),
    chosen.accepted > 0 && [figureColumn('Accepted', 'accepted', shareOfAll),
                            figureColumn('Right', 'precision', percent),
                            thresholdColumn('Accept from', 'threshold')],
    chosen.rejected > 0 && [figureColumn('Rejected', 'rejected', shareOfAll),
                            figureColumn('Rightly', 'npv', percent),
                            thresholdColumn(`Reject ${page.reject_word}`, 'reject_threshold')],
    waysColumn,
  ];
  return section('slices', `Each ${noun} at its threshold`,
      intro(`${page.is_triage ? 'Both thresholds' : 'Thresholds'} were found for `,
            `${count(chosen.slices_met)} of ${count(page.slice_count)}. `,
            page.is_triage && `A ${noun} with only one decides on that side alone. `,
            `A ${noun} with none, or one never seen, goes to a person.`),
      new DataTable(noun, columns.flat().filter(Boolean), slices, {limit: 30}).element,
      slices.length < page.slice_count && note(`These are the largest ${count(slices.length)}.`));
}

function answeredClassesSection({classes, class_count: all, precision_target: target}) {
  const isBelow = ({precision}) => target !== null && precision < target;
  const standing = ({clearly_below: clearly}) =>
      (clearly ? el('span.flag', 'Below') : el('span.faint', 'Below, perhaps by chance'));
  const columns = [
    nameColumn('Answer'),
    figureColumn('Accepted', 'accepted', count),
    figureColumn('Wrong', 'wrong', count),
    figureColumn('Right', 'precision', percent),
    classes.some(isBelow) && {label: 'Target', words: true,
                              cell: (row) => isBelow(row) && standing(row)},
  ];
  return section('classes', 'The accepted rows, by answer',
      intro('Counts of the labelled rows, the least precise class first.',
            target !== null && ' The target is for all classes together, not for each.'),
      new DataTable('Classes', columns.filter(Boolean), classes, {limit: 10}).element,
      classes.length < all && note(`These are ${count(classes.length)} of ${count(all)}.`));
}

function otherTargetsSection(page, chosen) {
  const ifMet = (text) => (row) => (row.met ? text(row) : '–');
  const aim = (row) => userText(capitalised(row.aim));
  // What a target gains and what it costs come first, so that a phone shows both.
  const columns = [
    {label: 'Target',
     cell: (row) => (row === chosen ? el('strong', aim({aim: `${row.aim} (chosen)`})) : aim(row))},
    {label: defers(page) ? 'To the dear model' : 'To a person',
     cell: (row) => (row.met ? shareOfAll(row.reviewed) : 'not met')},
    {label: `Seen ${wrongWord(page) === 'wrong' ? 'wrong' : 'to differ'}, per 10,000 rows`,
     cell: ifMet((row) => inAllRows(wrongShare(row)))},
    known(chosen.saved) && {label: 'Saved', cell: ifMet((row) => `${(100 * row.saved).toFixed(1)}%`)},
    page.targets.some((row) => row.rejected > 0) &&
        [{label: 'Accepted', cell: ifMet((row) => shareOfAll(row.accepted))},
         {label: 'Rejected', cell: ifMet((row) => shareOfAll(row.rejected))}],
    page.slice_count > 0 && {label: `${capitalised(page.slice_plural)} with a threshold`,
                             cell: (row) => count(row.slices_met)},
    waysColumn,
  ];
  return section('targets', 'What a stricter or looser target would cost',
      intro('As seen on these rows. A target that is picked from this table has no guarantee until ',
            'a fresh sample certifies it.'),
      new DataTable('Targets', columns.flat().filter(Boolean), page.targets).element);
}

function assumptionSection({assumption, notes, goal, is_triage: isTriage}) {
  return section('assumption', assumption ? 'What the promise rests on' : 'About these rows',
      assumption && [
        intro(assumption),
        intro('When the rows change, the promise ends, and the scores alone may not show it. So ',
              goal === 'recall' && !isTriage ?
                  'certify again from time to time, on a fresh sample. An audit cannot test a recall.' :
                  ['have a random sample of the decided rows checked, and run ',
                   el('code', 'neural audit'), ' on them.']),
      ],
      notes.map((text) => intro(withFlags(text))));
}

function drawDecision(main, page) {
  const chosen = page.targets.find(({kind}) => kind === 'chosen');
  fill(main,
      titledHeader('Decision report', page.title, countOf(page.rows, 'row')),
      decisionVerdict(page, chosen),
      page.decides && waysSection(page, chosen),
      page.targets.length > 1 && otherTargetsSection(page, chosen),
      page.slices.length > 0 && decisionSlicesSection(page, chosen),
      page.classes.length > 0 && answeredClassesSection(page),
      (page.assumption !== '' || page.notes.length > 0) && assumptionSection(page));
}
