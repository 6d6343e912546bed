// The table of classes, and the curve of the class that is open.

const CLASS_FIGURES = [
  ['precision', 'Precision', percent],
  ['recall', 'Recall', percent],
  ['f1', 'F1', percent],
  ['average_precision', 'Avg. precision', decimal],
  ['roc_auc', 'ROC AUC', decimal],
];

function classPlot(models, {name, of}) {
  const series = models.flatMap(({look, letter}, side) => {
    const {recall, precision} = of[side]?.curve ?? {recall: []};
    if (recall.length === 0) return [];
    const points = recall.map((x, i) => ({x, y: precision[i]}));
    return {look, label: letter, stepped: 'after', points: [{x: 0, y: precision[0]}, ...points]};
  });
  const title = models[0].view === 'tags' ? 'One tag' : 'One class against the rest';
  if (series.length === 0) {
    return missingPlot(title, 'No curve for ', userText(name), ': it has no rows, or no score.');
  }
  return plot({
    title,
    caption: ['Precision and recall of ', el('strong', userText(name)), ', by its own score.'],
    x: wholeScale('Recall'),
    y: upperScale('Precision'),
    series,
    describe: ({x, y}) => [`Precision ${percent(y)}`, `Recall ${percent(x)}`],
  });
}

// The place beside the table where one class's curve is shown: at first the positive class,
// or else that with the lowest F1.
class ClassPanel {
  constructor(models, rows) {
    this.models = models;
    this.element = withAttributes(el('div.panel'), {id: 'class-curve'});
    const sought = rows.find(({name}) => name === models[0].evaluation.positive);
    this.open(sought ?? rows[Math.max(nearest(rows, (row) => row.of[0]?.f1 ?? NaN), 0)]);
  }

  open(row) {
    this.row = row;
    discardPlots(this.element);
    fill(this.element, classPlot(this.models, row));
  }

  opener(row) {
    const opener = button('button.link', () => {
      this.pressed?.setAttribute('aria-pressed', false);
      this.pressed = withAttributes(opener, {'aria-pressed': true});
      this.open(row);
      this.element.scrollIntoView({block: 'nearest'});
    }, userText(row.name));
    if (row === this.row) this.pressed = opener;
    return withAttributes(
        opener, {'aria-pressed': row === this.row, 'aria-controls': 'class-curve'});
  }
}

// How the classes move with the threshold: which figures, how they are found, and in what words.
function classMotion(models) {
  const scored = models.filter((model) => model.hasScores);
  if (scored.length < models.length) return null;
  const [{view, evaluation: {positive}}] = models;
  const rates = CLASS_FIGURES.slice(0, 3);
  if (view === 'class' && models.every((model) => model.class_count === 2)) {
    return {
      figures: rates,
      of: ({stop: {tp, fp, tn, fn}}, {name}) =>
          withRates(name === positive ? {tp, fp, tn, fn} : {tp: tn, fp: fn, tn: tp, fn: fp}),
      words: [': a flagged row is taken for ', userText(positive), ', and any other for the other class'],
    };
  }
  if (!models.every(({evaluation}) => evaluation.per_class?.some(({counts}) => counts))) return null;
  if (view === 'class') {
    return {
      figures: [['accepted', 'Flagged', count], ['coverage', 'Share flagged', percent]],
      of: (model, {counts}) => counts && model.partAtThreshold(counts),
      words: [': the rows of each class that are flagged as ', userText(positive)],
    };
  }
  return {
    figures: [...models.length > 1 ? [] : [['accepted', capitalised(models[0].acceptedWord), count]],
              ...rates],
    of: (model, {counts, support}) => counts && model.partAtThreshold({...counts, positives: support}),
    words: view === 'top1' && ': only accepted answers count, so a row that is held back lowers ' +
        'recall. With the slider at its left end, every answer counts',
  };
}

// The means of the listed classes' moving figures, less those that are undefined.
function movingMeans(rows, side, weightOf) {
  const mean = (key) => {
    const entries = rows.map(({of}) => of[side]).filter((entry) => known(entry?.now?.[key]));
    const sum = (term) => entries.reduce((total, entry) => total + weightOf(entry) * term(entry), 0);
    return sum((entry) => entry.now[key]) / sum(() => 1);
  };
  return {precision: mean('precision'), recall: mean('recall'), f1: mean('f1')};
}

function classTable(models, rows, motion, nameColumn) {
  const fixed = models.length > 1 ? (motion ? [] : CLASS_FIGURES.slice(0, 3)) :
                                    CLASS_FIGURES.slice(motion ? 3 : 0);
  const columns = [
    nameColumn,
    {label: 'Rows', value: (row) => row.of.find(Boolean).support, format: count},
    ...motion ? figureColumns(models, rows, motion.figures, true) : [],
    ...figureColumns(models, rows, fixed),
  ];
  const averages = [
    {key: 'macro', name: 'Mean', weightOf: () => 1},
    {key: 'weighted', name: 'Mean by rows', weightOf: ({support}) => support},
  ].map(({key, name, weightOf}) => (
          {name, weightOf, isAverage: true, of: models.map(({evaluation}) => ({...evaluation[key]}))}));
  const complete = rows.length >= models[0].class_count &&
      rows.every(({of}) => of.every((entry) => entry.counts !== null));
  // Where one class is sought, a mean over all would mostly be about the others.
  const totals = models[0].view !== 'class' && (complete || !motion) ? averages : [];
  const table = new DataTable('Figures by class', columns, rows, {totals});
  if (motion) {
    followThreshold(models, rows, motion.of, () => {
      for (const {of, weightOf} of totals) {
        of.forEach((entry, side) => Object.assign(entry, {now: movingMeans(rows, side, weightOf)}));
      }
      table.render();
    });
  }
  return table;
}

function classesSection(models) {
  const rows = joinByName(models, ({evaluation: {per_class: figures, classes}}) =>
      (figures ?? []).map((entry, index) => ({...entry, name: classes[index]})));
  const [thing, things] = models[0].view === 'tags' ? ['tag', 'tags'] : ['class', 'classes'];
  if (rows.length === 0) {
    return section('classes', 'Classes', note('No figures by class: these predictions name none.'));
  }
  const hasCurves = rows.some(({of}) => of.some(({curve}) => curve.recall.length > 0));
  const panel = hasCurves && new ClassPanel(models, rows);
  // Of more classes than show at once, the weakest matter most.
  const many = rows.length > ROWS_AT_FIRST;
  if (many) rows.sort((a, b) => compareCells(a.of[0]?.f1, b.of[0]?.f1, 1));
  const motion = classMotion(models);
  const table = classTable(models, rows, motion, {
    label: capitalised(thing),
    value: (row) => row.name,
    cell: (row) => (panel && !row.isAverage ? panel.opener(row) : userText(row.name)),
  });
  return section('classes', capitalised(things),
      intro(motion ? ['At ', countedThreshold(models), motion.words, '. '] :
                     'Precision, recall and F1 take no threshold here. ',
            many && 'The weakest come first. ', 'Choose a heading to sort',
            panel && `, or a ${thing} to see its curve`, '.'),
      many && nameSearch(table, thing),
      panel ? el('div.beside', table.element, panel.element) :
              [table.element, note('No curves by class: they need a score for each class.')],
      leftOutNote(rows, models[0].class_count, things, 'the weakest'));
}
