// What share of the rows can be accepted at each precision, as observed and as certified.

function shortfallText(model, target, kind) {
  if (kind === 'observed') return 'No threshold reaches it on these rows.';
  if (model.weighted) return 'A guarantee needs rows without weights.';
  if (target.minimum_rows) return `It takes at least ${count(target.minimum_rows)} rows.`;
  if (target.observed === null) return 'These rows do not reach it.';
  return 'Too little evidence to rule out luck.';
}

function targetReading(model, target, kind) {
  const label = el('span', capitalised(kind));
  const stop = model.stops[target[kind]];
  if (!stop) {
    return el(`div.reading.${kind}.none`, label, el('span.share', 'None'),
        el('span.detail', shortfallText(model, target, kind)));
  }
  const show = () => {
    model.select(target[kind]);
    document.getElementById('threshold').scrollIntoView();
  };
  return button(`button.reading.${kind}`, show,
      label, el('span.share', percent(stop.coverage, 1)),
      meter(stop.coverage, `span.meter.${model.look}`),
      el('span.detail', `Recall ${percent(stop.recall, 1)} at threshold ${stop.text}`));
}

function targetCards(model) {
  if (!model.hasScores) return note('Not known: these predictions hold no scores.');
  return el('div.targets', model.targets.map((target) => el('div.card.target',
      el('h3', `At ${plainPercent(target.precision)} precision`),
      ['certified', 'observed'].map((kind) => targetReading(model, target, kind)))));
}

function viewSentence({evaluation}) {
  if (evaluation.view === 'top1') {
    return 'A row is accepted when its highest score reaches the threshold (the top-1 view). ' +
        'Precision is the share of accepted answers that are right; recall is the share of right ' +
        'answers that are accepted.';
  }
  const positive = () => el('strong', userText(evaluation.positive));
  return [
    'A row is accepted when its score for ', positive(), ' reaches the threshold (the class view)',
    ', and is positive when its label is ', positive(), '. Precision is the share of accepted rows ',
    'that are positive; recall is the share of positive rows that are accepted.',
  ];
}

function targetsSection(models) {
  const scored = models.find((model) => model.hasScores);
  return section('targets', 'What share of the rows can be accepted?',
      scored && intro(viewSentence(scored)),
      models.map((model) => [model.letter && el('h3.owner', model.badge()), targetCards(model)]),
      scored && el('p.small',
          el('strong', 'Certified'), ' is a promise, with 95% confidence, of that precision on ' +
          'new rows from the same source, if these rows played no part in making the model. Each ' +
          'promise holds on its own, not jointly: choose the target first. ',
          el('strong', 'Observed'), ' is read off these rows and promises nothing: where it only ' +
          'just meets the target, it falls short on new rows about half the time.'));
}
