// The top of the page: accuracy beside its baseline, and the other figures that need no threshold.

// By their keys in the JSON of an evaluation.
const FIGURES = new Map([
  ['accuracy', ['Accuracy', percent]],
  ['balanced_accuracy', ['Balanced accuracy', percent]],
  ['top_k.2', ['Top-2 accuracy', percent]],
  ['top_k.5', ['Top-5 accuracy', percent]],
  ['macro.f1', ['Macro F1', percent]],
  ['mcc', ['Matthews correlation', decimal]],
  ['average_precision', ['Average precision', decimal]],
  ['roc_auc', ['ROC AUC', decimal]],
  ['aurc', ['AURC', decimal]],
  ['augrc', ['AUGRC', decimal]],
  ['ece', ['Calibration error', decimal]],
  ['log_loss', ['Log loss', decimal]],
  ['brier', ['Brier score', decimal]],
]);

function figureText(evaluation, key) {
  const format = FIGURES.get(key)[1];
  const [lower, upper] = (evaluation[`${key}_bounds`] ?? []).map((bound) => format(bound));
  if (lower !== upper) return `${lower} to ${upper}`;
  return format(key.split('.').reduce((part, name) => part?.[name], evaluation));
}

function otherFigures({evaluation}) {
  // Of k classes or fewer, the label is always among the top k.
  const tells = (key) =>
      !key.startsWith('top_k.') || evaluation.classes?.length > Number(key.split('.')[1]);
  const figures = [...FIGURES].filter(([key]) => key !== 'accuracy' && tells(key))
      .map(([key, [label]]) => [label, figureText(evaluation, key)])
      .filter(([, text]) => text !== 'n/a');
  return figures.length > 0 && figureList('dl.figures', figures);
}

function pageHeader({title, description}, models) {
  const [{evaluation, weighted}] = models;
  const kind = models.length > 1 ? 'Two classifiers compared' : 'Classifier report';
  const facts = [
    countOf(evaluation.rows, weighted ? 'weighted row' : 'row'),
    evaluation.classes?.length > 0 && countOf(evaluation.classes.length, 'class', 'classes'),
  ];
  document.title = title ? `${title} · ${kind}` : kind;
  return el('header',
      title && el('p.kind', kind),
      el('h1', userText(title || kind)),
      el('p.facts', facts.filter(Boolean).join(' · ')),
      description && el('p.facts', userText(description)));
}

function accuracySentence(models) {
  const [a, b] = models.map(({evaluation}) => el('strong', percent(evaluation.accuracy)));
  const [{evaluation: {baseline_accuracy: baseline}, weighted}] = models;
  const rows = weighted ? 'of the rows, by weight' : 'of the rows';
  return [
    b ? ['A is right on ', a, ` ${rows}, and B on `, b] : ['The model is right on ', a, ` ${rows}`],
    '. ',
    known(baseline) && ['Always answering the commonest class would get ',
                        el('strong', percent(baseline)), '.'],
  ];
}

function accuracyCard({differences}, models) {
  if (!models.every(({evaluation}) => known(evaluation.accuracy))) {
    return note('No accuracy: a raw score ranks the rows, but names no class as its answer.');
  }
  if (differences?.every(({metric}) => metric !== 'accuracy')) {
    return note('No accuracy to compare: the two models choose among different classes.');
  }
  const baseline = models[0].evaluation.baseline_accuracy;
  const bar = (label, share, look) => el('div.bar',
      el('span', label), meter(share, `span.meter.${look}`), el('span', percent(share)));
  return el('div.card.headline',
      el('div', el('p.lead', accuracySentence(models)),
         !known(baseline) && note('No baseline: these predictions do not name the classes.')),
      el('div.bars',
         models.map((model) =>
             bar(model.badge() ?? 'Accuracy', model.evaluation.accuracy, model.look)),
         known(baseline) && bar('Baseline', baseline, 'guide')));
}

function warningList(report, models) {
  const ofModel = ({letter, evaluation}) =>
      evaluation.warnings.map((text) => (letter ? `${letter}: ${text}` : text));
  const warnings = [...models.flatMap(ofModel), ...report.warnings ?? []];
  return warnings.length > 0 && el('ul.warnings', warnings.map((text) => el('li', text)));
}

function summarySection(report, models) {
  return withAttributes(
      el('div', accuracyCard(report, models), warningList(report, models)), {id: 'summary'});
}

function figuresSection([model]) {
  const figures = otherFigures(model);
  return figures && section('figures', 'More figures', figures, model.bounded && note(
      'These rows were reduced to a summary of fixed size, so each area is known only within ' +
      'bounds, and curves have a point for each bin of the summary. Counts are exact.'));
}
