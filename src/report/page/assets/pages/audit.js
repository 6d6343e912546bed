// The page of `neural audit`: the verdict, each promise, and the rows that were decided wrongly.

const evidenceText = (value) =>
    (value < 1e6 ? count(Number(value.toPrecision(3))) : 'over a million');

function promiseLabel({slice, side}) {
  if (side === 'all') return slice ?? 'All answers';
  return slice === null ? `${capitalised(side)}ed rows` : `${slice} (${side}ed)`;
}

// Checks are never pooled over promises, where a fall would look mild. After an alarm they are those
// of the promise that fell, since it fell. With no alarm, several promises have only their table.
function auditFigures(audit) {
  const [worst] = audit.slices;
  const {checked, wrong} = worst.since_onset ?? worst;
  const isOne = audit.promise_count === 1;
  const since = worst.alarm && audit.batches > 1 ? ' since the fall' : '';
  return figureList('dl.figures', [
    ...isOne || worst.alarm ? [
      [[isOne ? 'Rows' : userText(promiseLabel(worst)), ` checked${since}`], count(checked)],
      ['Right among them', percent(checked > 0 ? 1 - wrong / checked : null)],
      ['Promised', plainPercent(worst.target)],
    ] : [],
    ['Accepted, of all rows', percent(audit.coverage)],
    audit.rejected > 0 && ['Rejected, of all rows', percent(audit.rejected / audit.rows)],
    audit.awaited_labels > 0 && ['Awaiting a label', count(audit.awaited_labels)],
  ].filter(Boolean));
}

function loggedDays({first_decided_at: first, last_decided_at: last}) {
  if (first === null) return null;
  const [from, to] = [first, last].map((time) => time.slice(0, 10));
  return from === to ? `decided on ${from}` : `decided from ${from} to ${to}`;
}

function promiseState({alarm, verdict, coverage_warning: moved, checked}) {
  if (alarm) return el('span.flag', 'Alarm');
  if (verdict === 'cannot_tell') return el('span.flag', 'Cannot tell');
  if (moved) return `Coverage ${moved}`;
  return el('span.faint', checked > 0 ? 'No alarm' : 'Not checked');
}

function promisesSection(audit) {
  const figure = (label, key, format) => ({label, value: (row) => row[key], format});
  const columns = [
    {label: 'Promise', value: promiseLabel, cell: (row) => userText(promiseLabel(row))},
    {label: 'State', words: true, value: (row) => Number(row.alarm), cell: promiseState},
    figure('Promised', 'target', plainPercent),
    figure('Right', 'precision', percent),
    figure('Checked', 'checked', count),
    figure('Wrong', 'wrong', count),
    figure('Coverage', 'coverage', percent),
    figure('Evidence', 'evidence', evidenceText),
    audit.alarm && {label: 'Fall began about', words: true, value: (row) => row.onset?.batch,
                    cell: (row) => userText(row.onset?.name ?? '')},
  ];
  return section('promises', 'Each promise',
      intro('Each is watched by itself, and they share the chance of a false alarm. ',
            `The figures are of the whole log. Evidence of ${evidenceText(audit.alarm_evidence)} `,
            'raises the alarm.'),
      new DataTable('Promises', columns.filter(Boolean), audit.slices).element,
      audit.slices.length < audit.promise_count && note(
          `These are the worst ${count(audit.slices.length)} of ${count(audit.promise_count)}.`));
}

function planSection({detect: plan}) {
  const rough = (rows) => count(Number(rows.toPrecision(2)));
  const columns = [
    {label: 'Share checked', value: (row) => row.share, format: plainPercent},
    {label: 'Logged rows until it is noticed', value: (row) => row.rows, format: rough},
  ];
  return section('plan', 'How many rows to check', intro(plan.explanation),
      known(plan.by_share[0].rows) && new DataTable('Plan', columns, plan.by_share).element);
}

function wrongRowsSection({wrong_rows: rows, wrong, rejected}) {
  const text = (label, key) => rows.some((row) => row[key] !== null) && {
    label, words: true, value: (row) => row[key] ?? '', cell: (row) => userText(row[key] ?? ''),
  };
  const columns = [
    text('Id', 'id'),
    text('Label', 'label'),
    rejected > 0 ? text('Decision', 'decision') : text('Answer', 'prediction'),
    {label: 'Confidence', value: (row) => row.confidence, format: decimal},
    rows.some((row) => row.slice !== row.prediction) && text('Slice', 'slice'),
    text('Batch', 'batch'),
  ].filter(Boolean);
  columns.splice(columns[0].label === 'Id' ? columns.length : 0, 0, text('Where', 'place'));
  return section('wrong', 'Checked rows that were wrong',
      intro('The newest first.', rows.length < wrong &&
          ` These are the latest ${count(rows.length)} of ${count(wrong)}.`),
      new DataTable('Wrong rows', columns, rows, {limit: 10}).element);
}

function drawAudit(main, audit) {
  const tone = audit.verdict === 'no_alarm' ? 'guide' : 'second';
  fill(main,
      titledHeader('Audit of a policy', audit.title, countOf(audit.rows, 'logged row'),
          !audit.in_order && countOf(audit.batches, 'batch', 'batches'), loggedDays(audit)),
      verdictCard(tone, audit.headline, audit.explanation, audit.advice),
      warningsBox([...audit.coverage_warning ? [audit.coverage_explanation] : [],
                   ...audit.warnings]),
      audit.rows > 0 && auditFigures(audit),
      audit.promise_count > 1 && promisesSection(audit),
      audit.rows > 0 && overTimeSection(audit),
      audit.detect && planSection(audit),
      audit.wrong > 0 && wrongRowsSection(audit));
}
