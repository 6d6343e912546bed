// The charts on which the threshold moves.

const DIAGONAL = {look: 'guide', points: [{x: 0, y: 0}, {x: 1, y: 1}]};

const drawable = ({x, y}) => known(x) && known(y);

function areaCaption(models, key) {
  const areas = models.map(({letter, evaluation}) =>
      figureText(evaluation, key) + (letter && `\u00a0for\u00a0${letter}`));
  return `${FIGURES.get(key)[0]} ${areas.join(', ')}.`;
}

// One rate against another, with a line for each model. `pointOf` places a stop.
function tradeOffPlot(models, {pointOf, stepped, guides = [], ...options}) {
  const lines = models.map((model) => ({
    look: model.look,
    label: model.letter,
    points: model.stops.map(pointOf).filter(drawable),
    stepped,
  }));
  // The accepted rows end at the left edge, which a curve reaches even if no stop lies there.
  for (const {points} of lines) points.push({x: 0, y: stepped ? points.at(-1).y : 0});
  const pick = (distance) => {
    const found = models.map((model) => {
      const index = nearest(model.stops, (stop) => distance(pointOf(stop)));
      return {model, index, apart: distance(pointOf(model.stops[index]))};
    });
    const {model, index} = found[nearest(found, ({apart}) => apart)];
    model.select(index);
  };
  const marks = () => models.map(({stop, look}) => ({...pointOf(stop), look}));
  return plot({...options, series: [...lines, ...guides], follows: models, marks, pick});
}

function precisionRecallPlot(models) {
  const title = 'Precision and recall';
  const [{positiveWord}] = models;
  const drawn = models.filter((model) => known(model.stop.recall));
  if (drawn.length === 0) return missingPlot(title, `No curve: no row is ${positiveWord}.`);
  return tradeOffPlot(drawn, {
    title,
    caption: `Higher is better. ${areaCaption(drawn, 'average_precision')}`,
    x: wholeScale('Recall'),
    y: upperScale('Precision'),
    pointOf: ({recall, precision}) => ({x: recall, y: precision}),
    stepped: 'before',
  });
}

function riskPlot(models) {
  return tradeOffPlot(models, {
    title: 'Risk and coverage',
    caption: `The share of accepted rows that are ${models[0].negativeWord}.`,
    x: wholeScale('Coverage'),
    y: {title: 'Risk', min: 0, suggestedMax: 0.01},
    pointOf: ({coverage, risk}) => ({x: coverage, y: risk}),
    stepped: 'before',
  });
}

function rocPlot(models) {
  const [{positiveWord, negativeWord}] = models;
  const drawn = models.filter(({stop}) => known(stop.recall) && known(stop.fallout));
  if (drawn.length === 0) {
    return missingPlot('ROC', `No curve: it takes both ${positiveWord} and ${negativeWord} rows.`);
  }
  return tradeOffPlot(drawn, {
    title: 'ROC',
    caption: `The diagonal is chance. ${areaCaption(drawn, 'roc_auc')}`,
    x: wholeScale('False positive rate'),
    y: wholeScale('Recall'),
    pointOf: ({fallout, recall}) => ({x: fallout, y: recall}),
    guides: [DIAGONAL],
  });
}

// A chart whose x is the model's score, cut at the threshold. `dots` are the marks beside the cut.
function scorePlot(model, {title, xTitle, dots = () => [], ...options}) {
  const place = (stop) => ({x: positionOf(model, stop.threshold)});
  return plot({
    ...options,
    title: model.own(title),
    x: scoreScale(model, xTitle),
    follows: [model],
    marks: () => [place(model.stop), ...dots()],
    pick: (distance) => model.select(nearest(model.stops, (stop) => distance(place(stop)))),
  });
}

function ratesPlot(model) {
  const rates = [['precision', 'first'], ['recall', 'second']];
  const pointOf = (stop, key) => ({x: positionOf(model, stop.threshold), y: stop[key]});
  return scorePlot(model, {
    title: 'At each threshold',
    caption: 'Raising it gives up recall for precision.',
    xTitle: 'Threshold',
    y: upperScale('Share'),
    series: rates.map(([key, look]) => ({
      look,
      label: capitalised(key),
      points: model.stops.map((stop) => pointOf(stop, key)).filter(drawable),
      stepped: 'after',
    })),
    dots: () => rates.map(([key, look]) => ({...pointOf(model.stop, key), look})),
  });
}

// Each kind of row is scaled to its own total, or the rarer kind would not be seen.
function histogramPlot(model) {
  const {axis: {lower, upper}, histogram, stop, positiveWord, negativeWord} = model;
  const bars = (counts, total) => counts.map((rows, bin) => ({
    x: lower + (upper - lower) * (bin + 0.5) / counts.length,
    y: rows === 0 ? 0 : rows / total,
    rows,
  }));
  const score = model.evaluation.view === 'top1' && !model.raw ? 'Confidence' : 'Score';
  return scorePlot(model, {
    title: `${score} of ${positiveWord} and ${negativeWord} rows`,
    caption: 'The less they overlap, the better.',
    xTitle: score,
    y: {title: 'Share of its kind', format: (share) => plainPercent(Math.abs(share))},
    series: [
      {look: 'first', label: `${capitalised(positiveWord)}, above`, bars: true,
       points: bars(histogram.positives, stop.tp + stop.fn)},
      {look: 'second', label: `${capitalised(negativeWord)}, below`, bars: true,
       points: bars(histogram.negatives, -(stop.fp + stop.tn))},
    ],
    describe: ({rows, y}) => `${count(rows)} ${y < 0 ? negativeWord : positiveWord}`,
  });
}

// A bin of few rows says little, so its dot is small.
function reliabilityPoints(bins) {
  const most = Math.max(...bins.map(({rows}) => rows));
  return bins.filter(({rows}) => rows > 0).map(({confidence, accuracy, rows}) => (
      {x: confidence, y: accuracy, rows, radius: 1 + 4 * Math.cbrt(rows / most)}));
}

function reliabilityPlot(models) {
  const title = 'Reliability';
  const drawn = models.filter(({evaluation}) => known(evaluation.ece));
  if (drawn.length === 0) return missingPlot(title, 'None: raw scores are not probabilities.');
  const lines = drawn.map(({look, letter, evaluation}) => ({
    look,
    label: letter,
    dots: true,
    points: reliabilityPoints(evaluation.calibration),
  }));
  // Only in the top-1 view is the threshold a confidence, and so on this axis.
  const cut = models.length === 1 && models[0].evaluation.view === 'top1';
  return plot({
    title,
    caption: 'Below the diagonal is overconfident. Larger dots hold more rows.',
    x: {...wholeScale('Confidence in the answer'), format: plain},
    y: wholeScale('Accuracy'),
    series: [...lines, DIAGONAL],
    follows: models,
    marks: () => (cut ? [{x: models[0].stop.threshold}] : []),
    describe: ({x, y, rows}) =>
        [countOf(rows, 'row'), `Confidence ${percent(x, 1)}`, `Accuracy ${percent(y, 1)}`],
  });
}

function curvePlots(models) {
  return [
    precisionRecallPlot(models), riskPlot(models), rocPlot(models), reliabilityPlot(models),
    models.map(ratesPlot), models.map(histogramPlot),
  ];
}
