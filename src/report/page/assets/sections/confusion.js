// Which classes are taken for which: the matrix where it fits, and the worst pairs.

const LONGEST_UPRIGHT_NAME = 4;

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
    return label === predicted ?
        withShare(el('td.hit', count(rows)), rows / perClass[label].support) :
        withShare(el('td.miss', count(rows)), Math.sqrt(rows / worst));
  };
  const name = (scope, index) =>
      withAttributes(heading(scope, userText(classes[index])), {title: classes[index]});
  const turned = classes.length > 3 && classes.some(({length}) => length > LONGEST_UPRIGHT_NAME);
  const table = el(turned ? 'table.matrix.turned' : 'table.matrix',
      el('caption', 'A row for each label, a column for each answer.'),
      el('thead', el('tr', el('td'), classes.map((_, index) => name('col', index)))),
      el('tbody', counts.map((row, label) => el('tr',
          name('row', label), row.map((rows, predicted) => cell(rows, label, predicted))))));
  return el('div.card', scroller('Confusion matrix', withShare(table, 1 / classes.length)));
}

function worstPairs({confusion: {cells}, evaluation: {classes, per_class: perClass}}) {
  const pairs = cells.filter(([label, predicted]) => label !== predicted);
  if (pairs.length === 0) return note('No class is ever taken for another.');
  const name = (label, side) =>
      ({label, words: true, value: (pair) => classes[pair[side]], format: userText});
  const columns = [
    name('Label', 0),
    name('Taken for', 1),
    {label: 'Rows', value: (pair) => pair[2], format: count},
    {label: 'Of its rows', value: ([label, , rows]) => rows / perClass[label].support,
     format: (share) => percent(share, 1)},
  ];
  return new DataTable('Most confused pairs', columns, pairs, {limit: 10}).element;
}

function confusionOf(model) {
  if (!model.confusion) return note('No matrix: these predictions do not name the class answered.');
  if (!model.confusion.whole) {
    return [intro('The classes are too many for a matrix. These pairs are confused most often.'),
            worstPairs(model)];
  }
  return model.letter ? confusionMatrix(model) :
                        el('div.beside', confusionMatrix(model), worstPairs(model));
}

function confusionSection(models) {
  return models[0].view !== 'tags' && section('confusion', 'Confusion',
      models[0].hasScores && intro('Of the model’s own answers, whatever the threshold above.'),
      forEachModel(models, confusionOf));
}
