// The top of the page, which leads with what the view is for, and the figures that need no threshold.

// By their keys in the JSON of an evaluation.
/** @type {Map<string, [string, (value: number) => string]>} */
const FIGURES = new Map([
  ['accuracy', ['Accuracy', percent]],
  ['balanced_accuracy', ['Balanced accuracy', percent]],
  ['top_k.2', ['Top-2 accuracy', percent]],
  ['top_k.5', ['Top-5 accuracy', percent]],
  ['macro.f1', ['Macro F1', percent]],
  ['micro.f1', ['Micro F1', percent]],
  ['subset_accuracy', ['Rows with every tag right', percent]],
  ['hamming_loss', ['Hamming loss', decimal]],
  ['macro.average_precision', ['Mean average precision', decimal]],
  ['macro.roc_auc', ['Mean ROC AUC', decimal]],
  ['mcc', ['Matthews correlation', decimal]],
  ['average_precision', ['Average precision', decimal]],
  ['roc_auc', ['ROC AUC', decimal]],
  ['aurc', ['AURC', decimal]],
  ['augrc', ['AUGRC', decimal]],
  ['ece', ['Calibration error', decimal]],
  ['log_loss', ['Log loss', decimal]],
  ['brier', ['Brier score', decimal]],
]);

// In the top-1 view the areas are not those of a class, which readers would take them for.
function figureName(key, view) {
  const [label] = FIGURES.get(key);
  const isOfAnswers = view === 'top1' && ['average_precision', 'roc_auc'].includes(key);
  return isOfAnswers ? `${label}, right answers against wrong` : label;
}

function figureText(evaluation, key) {
  const format = FIGURES.get(key)[1];
  const [lower, upper] = (evaluation[`${key}_bounds`] ?? []).map((bound) => format(bound));
  if (lower !== upper) return `${lower} to ${upper}`;
  return format(key.split('.').reduce((part, name) => part?.[name], evaluation));
}

function otherFigures({evaluation, class_count: classes, view}) {
  // Of k classes or fewer, the label is always among the top k.
  const tells = (key) => {
    if (key.startsWith('top_k.')) return classes > Number(key.split('.')[1]);
    return view === 'tags' || !['macro.average_precision', 'macro.roc_auc'].includes(key);
  };
  const figures = [...FIGURES].filter(([key]) => key !== 'accuracy' && tells(key))
      .map(([key]) => [figureName(key, view), figureText(evaluation, key)])
      .filter(([, text]) => text !== 'n/a');
  return figures.length > 0 && figureList('dl.figures', figures);
}

function pageHeader({title, description}, models) {
  const [{evaluation, weighted, view, real_classes: classes}] = models;
  const kind = models.length > 1 ? 'Two classifiers compared' : 'Classifier report';
  const facts = [
    countOf(evaluation.rows, weighted ? 'weighted row' : 'row'),
    classes > 0 && (view === 'tags' ? countOf(classes, 'tag') : countOf(classes, 'class', 'classes')),
    ...models.map(({unanswered}, side) => unanswered > 0 &&
        `${count(unanswered)} with no answer${models.length > 1 ? ` from ${'AB'[side]}` : ''}`),
  ];
  document.title = title ? `${title} · ${kind}` : kind;
  return el('header',
      title && el('p.kind', kind),
      el('h1', userText(title || kind)),
      factsLine(facts),
      description && el('p.facts', userText(description)));
}

const shareBar = (label, share, look) => el('div.bar',
    el('span', label), meter(share, `span.meter.${look}`), el('span', percent(share)));

const boldShare = (share) => el('strong', percent(share, 1));

// For the class view: how rare the class is, and what the control's first threshold makes of it.
function findingCard({evaluation: {positive}, stops, start}) {
  const {text, precision, recall, coverage} = stops[start];
  const chance = stops[0].precision;
  const name = () => el('strong', userText(positive));
  if (chance === 0) return note('Nothing to find: no row has the label ', name(), '.');
  const lift = precision / chance;
  return el('div.card.headline',
      el('p.lead', boldShare(chance), ' of the rows have the label ', name(), `. At threshold ${text} ` +
         'the model finds ', boldShare(recall), ' of them, by flagging ', boldShare(coverage),
         ' of all rows.', lift >= 1.5 && [' A flagged row is ',
         el('strong', `${Number(lift.toPrecision(2))} times`), ' as likely to be one as a row at random.']),
      el('div', el('h3', 'Rows with the label ', name()), el('div.bars',
         shareBar('Of flagged rows', precision, 'first'), shareBar('Of all rows', chance, 'guide'))));
}

function tagsCard({evaluation: {subset_accuracy: allRight, macro}, stops, start}) {
  const {text, precision, recall} = stops[start];
  return el('div.card.headline',
      el('div', el('p.lead', `At threshold ${text} the model finds `, boldShare(recall),
         ' of the true tags, and ', boldShare(precision), ' of the tags that it gives are true.'),
         known(allRight) && note(`As predicted, ${percent(allRight, 1)} of the rows have every tag ` +
             `right, and the average tag is found in ${percent(macro.recall, 1)} of its rows.`)),
      el('div.bars', shareBar('True tags found', recall, 'first'),
         shareBar('Given tags true', precision, 'first')));
}

function gateList({gates}) {
  if (gates.length === 0) return null;
  const failed = gates.filter(({holds}) => !holds).length;
  return el(failed > 0 ? 'div.card.gates.failed' : 'div.card.gates',
      el('h3', failed > 0 ? `Requirements not met: ${failed} of ${gates.length}` :
                            'Every requirement is met'),
      el('ul', gates.map(({explanation}) => el('li', userText(explanation)))));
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

function rarerClassSentence({class: name, recall, precision, roc_auc: area}) {
  return ['It finds ', boldShare(recall), ' of the rows of ', el('strong', userText(name)),
          known(precision) && [', and is right in ', boldShare(precision), ' of the cases where it names that class'],
          '.', known(area) && [' Its ROC AUC is ', el('strong', decimal(area)), '.']];
}

function accuracyCard({differences}, models) {
  if (!models.every(({evaluation}) => known(evaluation.accuracy))) {
    return note('No accuracy: a raw score ranks the rows, but names no class as its answer.');
  }
  if (differences?.every(({metric}) => metric !== 'accuracy')) {
    return note('No accuracy to compare: the two models choose among different classes.');
  }
  const [{evaluation: {baseline_accuracy: baseline}, rarer_class: rarer}] = models;
  return el('div.card.headline',
      el('div', el('p.lead', accuracySentence(models)),
         models.length === 1 && rarer && el('p.lead', rarerClassSentence(rarer)),
         !known(baseline) && note('No baseline: these predictions do not name the classes.')),
      el('div.bars',
         models.map((model) =>
             shareBar(model.badge() ?? 'Accuracy', model.evaluation.accuracy, model.look)),
         known(baseline) && shareBar('Baseline', baseline, 'guide')));
}

// Where one class is sought, warnings about accuracy and class means stand beside those figures,
// further down: on top they would seem to contradict the lead.
function warningList(report, models, besideFigures) {
  const aboutFigures = (text) =>
      models[0].view === 'class' && /^(Accuracy flatters|Averages leave out)/.test(text);
  const ofModel = ({letter, evaluation}) => evaluation.warnings
      .filter((text) => aboutFigures(text) === besideFigures)
      .map((text) => (letter ? `${letter}: ${text}` : text));
  const warnings = [...models.flatMap(ofModel), ...besideFigures ? [] : report.warnings ?? []];
  return warnings.length > 0 && el('ul.warnings', warnings.map((text) => el('li', text)));
}

function leadingCard(report, models) {
  const [model] = models;
  if (models.length > 1) return [whichIsBetterCard(report, models), model.view !== 'tags' &&
      report.differences.every(({metric}) => metric !== 'accuracy') && accuracyCard(report, models)];
  if (model.view === 'top1') return accuracyCard(report, models);
  return model.view === 'tags' ? tagsCard(model) : findingCard(model);
}

function summarySection(report, models) {
  return withAttributes(
      el('div', gateList(report), leadingCard(report, models), warningList(report, models, false)),
      {id: 'summary'});
}

function figuresSection(report, [model]) {
  return section('figures', 'More figures',
      model.view === 'class' && accuracyCard(report, [model]),
      otherFigures(model),
      warningList(report, [model], true),
      model.bounded && note(
          'These rows were reduced to a summary of fixed size, so each area is known only within ' +
          'bounds, and curves have a point for each bin of the summary. Counts are exact.'));
}
