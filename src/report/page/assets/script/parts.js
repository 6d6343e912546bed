// What the tables of classes and of slices share. Both follow the chosen threshold.

// A row for each name in the models' lists, with `of[i]` the entry of model i if it has one.
function joinByName(models, listOf) {
  const rows = new Map();
  models.forEach((model, side) => listOf(model).forEach((entry) => {
    let key = entry.name;
    while (rows.get(key)?.of[side]) key += '\n';  // Long names may be alike once they are cut short.
    if (!rows.has(key)) rows.set(key, {name: entry.name, of: []});
    rows.get(key).of[side] = entry;
  }));
  return [...rows.values()];
}

// A column for each figure and model. Unless the figures move, those with no value are left out.
function figureColumns(models, rows, figures, moving = false) {
  const columns = figures.flatMap(([key, label, format]) => models.map((model, side) => ({
    label: model.own(label),
    value: (row) => (moving ? row.of[side]?.now : row.of[side])?.[key],
    format: (value) => (known(value) ? format(value) : value === undefined ? '' : 'n/a'),
  })));
  return columns.filter(({value}) => moving || rows.some((row) => known(value(row))));
}

// Keeps each entry's `now` at what `figuresOf` makes of it at its model's threshold.
function followThreshold(models, rows, figuresOf, then) {
  models.forEach((model, side) => {
    const update = () => {
      for (const {of: {[side]: entry}} of rows) {
        if (entry) entry.now = figuresOf(model, entry);
      }
      then();
    };
    if (model.hasScores) model.onSelect(update);
  });
}

// "threshold 0.9", which follows the control.
function countedThreshold(models) {
  const scored = models.filter((model) => model.hasScores);
  return ['threshold ', scored.map((model, place) => {
    const text = el('strong.counted');
    model.onSelect(() => fill(text, model.stops[model.countedIndex]?.text));
    return [place > 0 && ' and ', text, model.letter && ` for ${model.letter}`];
  }), scored.some((model) => model.bounded) && ', the nearest that was counted in advance'];
}

// Says what did not fit in the file.
function leftOutNote(rows, all, things, which) {
  const uncounted = rows.filter(({of}) => of.some((entry) => entry.counts === null)).length;
  return [
    rows.length < all && note(
        `Listed: ${count(rows.length)} of ${count(all)} ${things}, ${which}. The other ` +
        `${count(all - rows.length)} are left out to keep this file small; `, el('code', '--json'),
        ' has all.'),
    uncounted > 0 && note(
        `To keep this file small, the counts at each threshold are left out for ${count(uncounted)} ` +
        `of the listed ${things}.`),
  ];
}

function nameSearch(table, thing) {
  const field = withAttributes(el('input'), {type: 'search', name: thing});
  field.addEventListener('input', () => {
    const wanted = field.value.trim().toLowerCase();
    table.filter(({name}) => name.toLowerCase().includes(wanted));
  });
  return el('p.seek', el('label', `Find a ${thing} `, field));
}
