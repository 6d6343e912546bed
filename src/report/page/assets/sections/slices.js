// The figures on each group of rows at the chosen threshold, and the widest gaps between groups.

const SLICE_ACCURACY = {
  top1: [['accuracy', 'Accuracy', percent]],
  class: [],  // Where one class is sought, accuracy mostly tells how rare it is.
  tags: [['subset_accuracy', 'Every tag right', percent]],
};

function slicesTable(models, rows) {
  const [{view, coverageWord, recallWord}] = models;
  const scored = models.some((model) => model.hasScores);
  const moving = [CLASS_FIGURES[0], ['recall', recallWord, percent],
                  ['coverage', coverageWord, percent]];
  const positives = {label: 'Positives', format: (rows) => (known(rows) ? count(rows) : ''),
                     value: (row) => row.of.find(Boolean).counts?.positives};
  const columns = [
    {label: 'Slice', value: (row) => row.name, format: userText},
    {label: 'Rows', value: (row) => row.of.find(Boolean).rows, format: count},
    ...view === 'class' ? [positives] : [],
    ...figureColumns(models, rows, SLICE_ACCURACY[view]),
    ...scored ? figureColumns(models, rows, moving, true) : [],
    ...figureColumns(models, rows, models.length > 1 ? [] : CLASS_FIGURES.slice(3)),
  ];
  const table = new DataTable('Figures by slice', columns, rows);
  followThreshold(models, rows, (model, {counts}) => counts && model.partAtThreshold(counts),
      () => table.render());
  return table;
}

function gapsOf(model) {
  const at = ` at threshold ${model.stops[model.start]?.text}`;
  const gaps = [
    ...SLICE_ACCURACY[model.view].map(([key, label]) => [model.gaps, key, label]),
    [model.gaps_at_start, 'precision', `Precision${at}`],
    [model.gaps_at_start, 'recall', `${model.recallWord}${at}`],
  ].flatMap(([columns, key, label]) =>
      (columns ?? []).filter((column) => column[key]).map((column) => ({label, ...column[key]})));
  const end = ({slice, value}) => [el('strong', userText(slice)), ` (${percent(value, 1)})`];
  const points = (share) => (100 * share).toFixed(1);
  const certainty = ({lower, upper}) => known(lower) && [
    lower > 0 ? el('strong', ' More than chance') : ' Could be chance',
    `: the widest true gap is ${points(lower)} to ${points(upper)} points.`,
  ];
  return gaps.length > 0 && el('div.card.gaps', el('h3', 'Widest gaps'),
      el('ul', gaps.map((gap) => el('li', `${gap.label}: ${points(gap.gap)} points, from `,
          end(gap.lowest), ' to ', end(gap.highest), '.', certainty(gap)))),
      known(gaps[0].lower) && el('p.detail',
          'Each range holds with 95% confidence, and allows for the number of slices.'));
}

function slicesSection(models) {
  const rows = joinByName(models, ({evaluation}) =>
      (evaluation.slices ?? []).map((entry) => ({...entry, name: entry.slice})));
  if (rows.length === 0) {
    return section('slices', 'Slices', note(
        'No slices: the rows were not grouped. ', el('code', '--by COLUMN'), ' groups them.'));
  }
  const table = slicesTable(models, rows);
  return section('slices', 'Slices',
      models.some((model) => model.hasScores) &&
          intro('Precision, recall and the share ', models[0].acceptedWord, ' are at ',
                countedThreshold(models), '.'),
      rows.length > ROWS_AT_FIRST && nameSearch(table, 'slice'),
      table.element,
      leftOutNote(rows, models[0].slice_count, 'slices', 'the weakest and the largest'),
      forEachModel(models, gapsOf));
}
