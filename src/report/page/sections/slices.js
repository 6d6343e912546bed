// The figures on each group of rows, at any of the thresholds that were counted for the groups.

function slicesTable(models, rows, index) {
  const counted = rows.map(({name, of}) => ({
    name, of: of.map((slice) => ({...slice, ...slice.thresholds?.[index]})),
  }));
  const figures = [
    ['accuracy', 'Accuracy', percent],
    ...models.length > 1 ? [] : CLASS_FIGURES.slice(3),
    ...CLASS_FIGURES.slice(0, 2),
    ['coverage', 'Coverage', percent],
  ];
  const columns = [
    {label: 'Slice', value: (row) => row.name, format: userText},
    {label: 'Rows', value: (row) => row.of.find(Boolean).rows, format: count},
    ...figureColumns(models, counted, figures),
  ];
  return new DataTable('Figures by slice', columns, counted).element;
}

function slicesSection(models) {
  const rows = joinByName(models, ({evaluation}) => evaluation.slices ?? [], (row) => row.slice);
  if (rows.length === 0) {
    return section('slices', 'Slices', note(
        'No slices: the rows were not grouped. ', el('code', '--by COLUMN'), ' groups them.'));
  }
  const thresholds = (models[0].evaluation.thresholds ?? []).map(({threshold}) => threshold);
  const choice = el('select', thresholds.map((threshold) => el('option', String(threshold))));
  choice.selectedIndex = Math.max(thresholds.indexOf(0.5), 0);
  const holder = el('div');
  const show = () => fill(holder, slicesTable(models, rows, choice.selectedIndex));
  choice.addEventListener('change', show);
  return section('slices', 'Slices',
      thresholds.length > 0 &&
          el('p.seek', el('label', 'Precision, recall and coverage at threshold ', choice)),
      show());
}
