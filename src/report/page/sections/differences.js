// Two models' figures side by side, with the paired test of each difference.

const SIGNIFICANCE = 0.05;

function verdict({difference, higher_is_better: higherIsBetter, p_value: pValue}) {
  if (!known(pValue)) return el('span.faint', 'Not tested');
  if (pValue >= SIGNIFICANCE) return el('span.faint', 'Could be chance');
  const aWins = (difference > 0) === higherIsBetter;
  return el('strong', legendEntry(aWins ? 'first' : 'second', `${aWins ? 'A' : 'B'} is better`));
}

function differencesSection(differences) {
  const figureOf = ({metric}) => FIGURES.get(metric) ?? [metric, decimal];
  const gap = (row, value) =>
      signed(value, figureOf(row)[1] === percent ? percentagePoints : decimal);
  const columns = [
    {label: 'Figure', cell: (row) => figureOf(row)[0]},
    {label: 'A', cell: (row) => figureOf(row)[1](row.a)},
    {label: 'B', cell: (row) => figureOf(row)[1](row.b)},
    {label: 'A − B', cell: (row) => gap(row, row.difference)},
    {label: '95% interval', cell: (row) => row.interval?.map((end) => gap(row, end)).join(' to ')},
    {label: 'p-value', cell: ({p_value: p}) => known(p) && (p < 1e-4 ? '< 0.0001' : decimal(p))},
    {label: 'Verdict', words: true, cell: verdict},
  ];
  return section('differences', 'Which is better?',
      intro('Both models answered the same rows, so the tests are paired. Each stands alone: ' +
            'among many figures, one may differ by chance.'),
      new DataTable('Differences', columns, differences).element);
}
