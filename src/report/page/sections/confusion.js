// Which classes are taken for which: the whole matrix, or of many classes the worst pairs.

function confusionMatrix({confusion: {cells}, evaluation: {classes, per_class: perClass}}) {
  const counts = classes.map(() => classes.map(() => 0));
  let worst = 0;
  for (const [label, predicted, rows] of cells) {
    counts[label][predicted] = rows;
    if (label !== predicted) worst = Math.max(worst, rows);
  }
  // Mistakes are shaded against each other; beside the right answers they would all look empty.
  const cell = (rows, label, predicted) => {
    if (rows === 0) return el('td.empty', '0');
    if (label === predicted) return withShare(el('td.hit', count(rows)), rows / perClass[label].support);
    return withShare(el('td.miss', count(rows)), Math.sqrt(rows / worst));
  };
  const name = (scope, index) =>
      withAttributes(heading(scope, userText(classes[index])), {title: classes[index]});
  const table = el('table.matrix',
      el('caption', 'A row for each label, a column for each prediction.'),
      el('thead', el('tr', el('td'), classes.map((_, index) => name('col', index)))),
      el('tbody', counts.map((row, label) => el('tr',
          name('row', label), row.map((rows, predicted) => cell(rows, label, predicted))))));
  return el('div.card', scroller('Confusion matrix', table));
}

function worstPairs({confusion: {cells}, evaluation: {classes, per_class: perClass}}) {
  if (cells.length === 0) return note('No class is ever taken for another.');
  const name = (label, side) => ({
    label, words: true, value: (cell) => classes[cell[side]], format: userText,
  });
  const columns = [
    name('Label', 0),
    name('Taken for', 1),
    {label: 'Rows', value: (cell) => cell[2], format: count},
    {label: 'Share of the label', value: ([label, , rows]) => rows / perClass[label].support,
     format: (share) => el('span.inline', meter(share, 'span.meter.second'), percent(share, 1))},
  ];
  return [
    intro('The classes are too many for a matrix. These pairs are confused most often.'),
    new DataTable('Most confused pairs', columns, cells).element,
  ];
}

function confusionSection(models) {
  return section('confusion', 'Confusion', forEachModel(models, (model) => {
    if (!model.confusion) return note('No matrix: these predictions do not name the class answered.');
    return model.confusion.whole ? confusionMatrix(model) : worstPairs(model);
  }));
}
