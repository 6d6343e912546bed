// What each target leaves of the rows, as observed and as guaranteed.

function shortfallText(model, target, kind) {
  if (kind === 'observed') {
    return `No threshold here reaches ${plainPercent(target.precision ?? target.recall)}.`;
  }
  if (model.weighted) return 'A guarantee needs rows without weights.';
  if (model.related) {
    return ['Some rows are related, to each other or to those of training. ',
            el('code', 'neural threshold'), ' allows for that.'];
  }
  if (model.unanswered > 0) {
    return ['Some replies have no answer. ', el('code', 'neural threshold'), ' allows for that.'];
  }
  if (target.minimum_rows) {
    return `It takes at least ${count(target.minimum_rows)} ${target.recall ? 'positive ' : ''}rows.`;
  }
  if (target.observed === null) return 'These rows do not reach it.';
  return 'Too little evidence to rule out luck.';
}

// The large figure is what the target leaves open, with the words that say so.
function readingOf(model, target, stop) {
  const [recall, coverage] = [percent(stop.recall, 1), percent(stop.coverage, 1)];
  if (model.view === 'top1') {
    return ['accepts', stop.coverage, 'of rows', `keeps ${recall} of right answers`];
  }
  const precision = `precision ${percent(stop.precision, 1)}`;
  if (model.view === 'tags') return ['finds', stop.recall, 'of true tags', precision];
  return target.recall ? ['flags', stop.coverage, 'of rows', precision] :
                         ['finds', stop.recall, 'of positives', `flags ${coverage} of rows`];
}

function targetReading(model, target, kind) {
  const label = el('span.label', kind === 'observed' ? 'Observed only' :
      `${target.recall ? 'Recall' : 'Precision'} guaranteed`);
  const stop = model.stops[target[kind]];
  if (!stop) {
    const isLeftOpen = kind !== 'observed' && (model.related || model.unanswered > 0);
    return el(`div.reading.${kind}.none`, label,
        el('span.outcome-words', isLeftOpen ? 'not worked out here' : 'no threshold'),
        el('span.detail', shortfallText(model, target, kind)));
  }
  const show = () => {
    model.select(target[kind]);
    document.getElementById('threshold').scrollIntoView();
  };
  const [verb, share, whole, detail] = readingOf(model, target, stop);
  return button(`button.reading.${kind}`, show,
      label, el('span.outcome-words', `${verb} `, el('span.share', percent(share, 1)), ` ${whole}`),
      meter(share, `span.meter.${model.look}`),
      el('span.detail', `Threshold ${stop.text} · ${detail}`));
}

function targetCard(model, target, title) {
  const kinds = model.view === 'tags' ? ['observed'] : ['guaranteed', 'observed'];
  return el('div.card.target', el('h3', title),
      kinds.map((kind) => targetReading(model, target, kind)));
}

function targetCards(model) {
  if (!model.hasScores) return note('Not known: these predictions hold no scores.');
  const titles = {
    precision: (share) => `At ${share} precision`,
    recall: (share) => `To find ${share} of the positives`,
  };
  return Object.entries(titles).map(([goal, title]) => {
    const targets = model.targets.filter((target) => goal in target);
    return targets.length > 0 && el('div.targets',
        targets.map((target) => targetCard(model, target, title(plainPercent(target[goal])))));
  });
}

function viewSentence({view, evaluation, rarer_class: rarer}) {
  if (view === 'top1') {
    return [
      'A row is accepted when its highest score reaches the threshold (the top-1 view). ',
      'Precision is the share of accepted answers that are right; recall is the share of right ',
      'answers that are kept.',
      rarer && [' Both classes count together here. For ', el('strong', userText(rarer.class)),
                ' alone, give ', el('code', '--positive'), '.'],
    ];
  }
  if (view === 'tags') {
    return 'A row is given each tag whose score reaches the threshold. Over all tags together, ' +
        'precision is the share of given tags that are true; recall is the share of true tags ' +
        'that are given. Common tags weigh most in both.';
  }
  const positive = () => el('strong', userText(evaluation.positive));
  return [
    'A row is flagged when its score for ', positive(), ' reaches the threshold (the class view)',
    ', and is positive when its label is ', positive(), '. Precision is the share of flagged rows ',
    'that are positive; recall is the share of positive rows that are flagged.',
  ];
}

function promiseNote({view}) {
  return el('p.small',
      view === 'tags' ?
          ['A guarantee takes a threshold for each tag, which ',
           el('code', 'neural threshold --multilabel'), ' finds. '] :
          [el('strong', 'Guaranteed'), ' is a promise, with 95% confidence, that the target in ' +
           'the heading holds on new rows from the same source, if these rows played no part in ' +
           'making the model. The shares beside it are as measured here. Each promise holds on ' +
           'its own, not jointly: choose the target first. '],
      el('strong', 'Observed'), ' is read off these rows and promises nothing: where it only ' +
      'just meets the target, it falls short on new rows about half the time.');
}

function targetsSection(models) {
  const scored = models.find((model) => model.hasScores);
  const title = {
    top1: 'What share of the rows can be accepted?',
    class: 'How many can be found, and at what cost?',
    tags: 'How many of the true tags can be found?',
  }[models[0].view];
  return section('targets', title,
      scored && intro(viewSentence(scored)),
      models.map((model) => [model.letter && el('h3.owner', model.badge()), targetCards(model)]),
      scored && promiseNote(scored));
}
