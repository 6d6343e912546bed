// An audit's evidence, checked precision and coverage, batch by batch.

const MOST_PERIODS = 32;
const LONGEST_TICK = 14;
const SHARE_STEPS = [0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.25];

// The standing of a promise at each time of the timeline, after that of an empty log.
function standingsOf({history}, timeline) {
  return [
    {batch: 0, name: 'the start', evidence: 1, checked: 0, wrong: 0, rows: 0, decided: 0,
     awaited: 0},
    ...history.map(([evidence, checked, wrong, rows, decided, awaited], index) =>
        ({...timeline[index], evidence, checked, wrong, rows, decided, awaited})),
  ];
}

// What was added in each of a few stretches of the log, since one batch may hold too few labels.
function periodsOf(standings) {
  const step = Math.ceil((standings.length - 1) / MOST_PERIODS);
  const ends = standings.filter((_, index) => index % step === 0 || index === standings.length - 1);
  return ends.slice(1).map((end, index) => {
    const added = (key) => end[key] - ends[index][key];
    return {x: (ends[index].batch + 1 + end.batch) / 2, from: ends[index].batch + 0.5,
            to: end.batch + 0.5, name: end.name, checked: added('checked'),
            wrong: added('wrong'), rows: added('rows'), decided: added('decided'),
            awaited: added('awaited')};
  });
}

function timeScale({timeline, batches, in_order: inOrder}) {
  const range = {min: 0, max: Math.max(batches * 1.02, 2)};
  // Numbers stand in for names that are too long to be ticks.
  const names = new Map(timeline.map(({batch, name}) => [batch, name.replace(/\.[a-z.]+$/, '')]));
  if (inOrder || [...names.values()].some((name) => name.length > LONGEST_TICK)) {
    return {...range, max: Math.max(batches, 2), title: inOrder ? 'Logged rows' : 'Batch',
            format: count, whole: true};
  }
  const step = Math.ceil(names.size / 6);
  return {...range, title: 'Batch', format: (batch) => names.get(batch),
          ticks: [...names.keys()].filter((_, index) => index % step === 0)};
}

const levelLine = (label, y, {max}) => ({look: 'guide', label, points: [{x: 0, y}, {x: max, y}]});

const timeLine = (label, x, lower, upper) =>
    ({look: 'second', label, points: [{x, y: lower}, {x, y: upper}]});

// Shaded, so that a period with no labels does not pass for a calm one.
const blindBands = (blind) => blind.map(({from, to}) => ({from, to, label: 'No labels'}));

function blindNote(blind, periods) {
  const awaited = blind.reduce((sum, period) => sum + period.awaited, 0);
  return blind.length > 0 && blind.length < periods.length && note(
      `${count(blind.length)} of ${count(periods.length)} periods have no labels, so nothing is ` +
      'known of them. The latest ends with ', userText(blind.at(-1).name), '.',
      awaited > 0 && ` Marked rows in them that await a label: ${count(awaited)}. Until it comes ` +
          'they count as right, so a fall of the evidence there is no recovery.');
}

// Evidence grows by factors, so it is drawn by its logarithm, and cut off far above the alarm.
function evidencePlot(audit, promise, standings, x, blind) {
  const alarmLevel = Math.log10(audit.alarm_evidence);
  const top = Math.ceil(alarmLevel) + 3;
  const point = ({batch, name, evidence}) =>
      ({x: batch, y: Math.min(Math.log10(evidence), top), name, evidence});
  const alarm = promise.alarm && point({...promise.alarm_at, evidence: promise.evidence_at_alarm});
  const points = [...standings.map(point), ...alarm ? [alarm] : []].sort((a, b) => a.x - b.x);
  const heights = [...points.map(({y}) => y), alarmLevel + 0.1];
  const [min, max] = [Math.floor(Math.min(...heights)), Math.ceil(Math.max(...heights))];
  return plot({
    title: 'Evidence',
    caption: ['Against the promise. Wrong rows raise it, and the alarm rings at ',
              `${evidenceText(audit.alarm_evidence)}.`,
              heights.includes(top) && ` Cut off at ${count(10 ** top)}.`],
    x,
    y: {title: 'Evidence', format: (power) => count(10 ** power), min, max,
        ticks: Array.from({length: max - min + 1}, (_, step) => min + step)},
    series: [
      {look: 'first', label: 'Evidence', points},
      levelLine('Raises the alarm', alarmLevel, x),
      alarm && timeLine('Alarm', alarm.x, min, max),
    ].filter(Boolean),
    bands: blindBands(blind),
    marks: () => (alarm ? [{...alarm, look: 'second'}] : []),
    describe: ({name, evidence}) => (name ? `After ${name}: ${evidenceText(evidence)}` : 'Alarm'),
  });
}

// A share in each period, beside the levels that it should keep and the event that it may have set
// off, as [label, place].
function sharePlot({title, caption, x, points, levels: [levelName, ...levels], event, describe,
                    blind = []}) {
  const shares = [...points.map(({y}) => y).filter(known), ...levels];
  const spread = Math.max(Math.max(...shares) - Math.min(...shares), 0.005);
  const unit = SHARE_STEPS.find((step) => step * 4 >= spread);
  const min = Math.max(Math.ceil(Math.min(...shares) / unit - 1.1) * unit, 0);
  const max = Math.min(Math.floor(Math.max(...shares) / unit + 1.1) * unit, 1);
  const ticks = Array.from({length: Math.round((max - min) / unit) + 1}, (_, i) => min + i * unit);
  return plot({
    title,
    caption,
    x,
    y: {title, min, max, ticks},
    series: [
      {look: 'first', label: title, dots: true, points},
      ...levels.map((level, index) => levelLine(index === 0 ? levelName : '', level, x)),
      event[1] && timeLine(event[0], event[1].batch, min, max),
    ].filter(Boolean),
    bands: blindBands(blind),
    describe: (point) => (point.name ? `Up to ${point.name}: ${describe(point)}` : event[0]),
  });
}

function promisePlots(audit, promise) {
  const standings = standingsOf(promise, audit.timeline);
  const periods = periodsOf(standings);
  const blind = periods.filter(({checked, decided}) => checked === 0 && decided > 0);
  const x = timeScale(audit);
  const unchecked = (title) => missingPlot(title, 'No row has been checked yet.');
  const plots = [
    promise.checked > 0 ? evidencePlot(audit, promise, standings, x, blind) : unchecked('Evidence'),
    promise.checked === 0 ? unchecked('Checked precision') : sharePlot({
      title: 'Checked precision',
      caption: 'The share of checked rows that were right. With few labels it jumps by chance.',
      x,
      // A period with no labels has no value, and breaks the line.
      points: periods.filter((period) => period.checked > 0 || blind.includes(period))
          .map((period) => ({...period, y: 1 - period.wrong / period.checked})),
      levels: ['Promised', promise.target],
      event: ['Alarm', promise.alarm_at],
      blind,
      describe: ({wrong, checked}) => `${count(wrong)} wrong of ${count(checked)}`,
    }),
    promise.rows > 0 && sharePlot({
      title: 'Coverage',
      caption: `The share of rows that were ${promise.side === 'reject' ? 'reject' : 'accept'}ed. ` +
          'It needs no labels. One batch may leave the range by chance.',
      x,
      points: periods.filter(({rows}) => rows > 0)
          .map((period) => ({...period, y: period.decided / period.rows})),
      levels: ['Expected range', ...promise.expected_coverage ?? []],
      event: ['Warning', promise.coverage_warning_at],
      describe: ({decided, rows}) => `${count(decided)} of ${count(rows)}`,
    }),
  ];
  return [el('div.plots', plots), blindNote(blind, periods)];
}

function overTimeSection(audit) {
  const charted = audit.slices.filter(({history}) => history);
  const plots = el('div', promisePlots(audit, charted[0]));
  const choice = el('select', charted.map((promise) =>
      el('option', promiseLabel(promise), promise.alarm && ': alarm')));
  choice.addEventListener('change', () => {
    discardPlots(plots);
    fill(plots, promisePlots(audit, charted[choice.selectedIndex]));
  });
  return section('time', 'Over time',
      charted.length > 1 && el('label.chooser', 'Show ', choice),
      plots,
      !audit.coverage_warning && el('p.small', audit.coverage_explanation));
}
