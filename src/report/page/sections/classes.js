// The table of classes, and the curve of the class that is open.

const CLASS_FIGURES = [
  ['precision', 'Precision', percent],
  ['recall', 'Recall', percent],
  ['f1', 'F1', percent],
  ['average_precision', 'Avg. precision', decimal],
  ['roc_auc', 'ROC AUC', decimal],
];

// A row for each name in the models' lists, with `of[i]` the entry of model i if it has one.
function joinByName(models, listOf, nameOf) {
  const rows = new Map();
  models.forEach((model, side) => listOf(model).forEach((entry, index) => {
    const name = nameOf(entry);
    if (!rows.has(name)) rows.set(name, {name, of: []});
    rows.get(name).of[side] = {...entry, index};
  }));
  return [...rows.values()];
}

// A column for each figure and model, but for those with no value in any row.
function figureColumns(models, rows, figures) {
  const columns = figures.flatMap(([key, label, format]) => models.map(
      (model, side) => ({label: model.own(label), value: (row) => row.of[side]?.[key], format})));
  return columns.filter(({value}) => rows.some((row) => known(value(row))));
}

function classPlot(models, {name, of}) {
  const series = models.flatMap(({look, letter, class_curves: curves}, side) => {
    const {recall, precision} = curves[of[side]?.index] ?? {recall: []};
    if (recall.length === 0) return [];
    const points = recall.map((x, i) => ({x, y: precision[i]}));
    return {look, label: letter, stepped: 'after', points: [{x: 0, y: precision[0]}, ...points]};
  });
  const title = 'One class against the rest';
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

// The place beside the table where one class's curve is shown: at first, that with the lowest F1.
class ClassPanel {
  constructor(models, rows) {
    this.models = models;
    this.element = withAttributes(el('div.panel'), {id: 'class-curve'});
    this.open(rows[Math.max(nearest(rows, (row) => row.of[0]?.f1 ?? NaN), 0)]);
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

function classSearch(table) {
  const field = withAttributes(el('input'), {type: 'search', name: 'class'});
  field.addEventListener('input', () => {
    const wanted = field.value.trim().toLowerCase();
    table.filter(({name}) => name.toLowerCase().includes(wanted));
  });
  return el('p.seek', el('label', 'Find a class ', field));
}

function classesSection(models) {
  const rows = joinByName(models, ({evaluation}) => evaluation.per_class ?? [], (row) => row.class);
  if (rows.length === 0) {
    return section('classes', 'Classes', note('No figures by class: these predictions name none.'));
  }
  const hasCurves = models.some((model) => model.class_curves.some(({recall}) => recall.length));
  const panel = hasCurves && new ClassPanel(models, rows);
  const nameCell = (row) => (panel && !row.isAverage ? panel.opener(row) : userText(row.name));
  const columns = [
    {label: 'Class', value: (row) => row.name, cell: nameCell},
    {label: 'Rows', value: (row) => row.of.find(Boolean).support, format: count},
    ...figureColumns(models, rows, models.length > 1 ? CLASS_FIGURES.slice(0, 3) : CLASS_FIGURES),
  ];
  const averages = [['macro', 'Mean'], ['weighted', 'Mean by rows']].map(([key, name]) => (
      {name, isAverage: true, of: models.map(({evaluation}) => evaluation[key])}));
  const table = new DataTable('Figures by class', columns, rows, {totals: averages});
  // Of more classes than show at once, the weakest matter most.
  const many = rows.length > table.limit;
  const f1 = columns.find(({label}) => label.startsWith('F1'));
  if (many && f1) table.sort(f1);
  return section('classes', 'Classes',
      intro('Precision, recall and F1 take no threshold here. Choose a heading to sort',
            panel && ', or a class to see its curve', '.'),
      many && classSearch(table),
      panel ? el('div.beside', table.element, panel.element) :
              [table.element, note('No curves by class: they need a score for each class.')]);
}
