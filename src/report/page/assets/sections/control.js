// The threshold control, and the counts and rates that move with it.

const TICK_LETTER_WIDTH = 0.026;  // Of the slider's length, on a phone.

// The slider's steps are the stops, so its scale is uneven. Some round thresholds show how.
function sliderTicks(model) {
  const usual = model.raw ? [] : [0.5, 0.9, 0.99, 0.1, 0.999, 0.01, 0.9999, 0.001, 0.75, 0.25];
  const round = model.ticks.length > 0 ? model.ticks : usual;
  const taken = [];
  return round.map((threshold) => {
    const index = model.stops.findIndex((stop) => stop.threshold >= threshold);
    const place = index / (model.stops.length - 1);
    const reach = TICK_LETTER_WIDTH * (String(threshold).length + 1) / 2;
    const overlaps = (other) => Math.abs(other.place - place) < other.reach + reach;
    if (index <= 0 || taken.some(overlaps)) return null;
    taken.push({place, reach});
    return withShare(el('span', String(threshold)), place);
  });
}

function thresholdSlider(model) {
  const last = model.stops.length - 1;
  const slider = withAttributes(
      el('input'), {type: 'range', min: 0, max: last, 'aria-label': model.own('Threshold slider')});
  slider.addEventListener('input', () => model.select(slider.valueAsNumber));
  model.onSelect((stop) => {
    slider.value = model.index;
    withShare(slider, model.index / last).setAttribute('aria-valuetext',
        `${stop.text}: precision ${percent(stop.precision)}, recall ${percent(stop.recall)}, ` +
        `coverage ${percent(stop.coverage)}`);
  });
  const ticks = withAttributes(el('div.ticks', sliderTicks(model)), {'aria-hidden': true});
  return el('div.slider', slider, ticks);
}

const typedNumber = (text) => Number(text.replace(',', '.').replace('%', '').trim() || NaN);

const numberField = (name) => withAttributes(
    el('input'), {name, type: 'text', inputmode: 'decimal', autocomplete: 'off'});

function thresholdField(model) {
  const field = numberField('threshold');
  field.addEventListener('change', () => model.select(model.indexNear(typedNumber(field.value))));
  model.onSelect((stop) => {
    field.value = stop.text;
  });
  return el('label.field', el('span', model.own('Threshold')), field);
}

// An element that shows one figure of the chosen stop.
function liveFigure(model, key, format) {
  const figure = withAttributes(el('span'), {'data-figure': key});
  model.onSelect((stop) => fill(figure, format(stop[key])));
  return figure;
}

function controlRow(model) {
  const rates = [['Precision', 'precision'], [model.recallWord, 'recall'], [model.coverageWord, 'coverage']]
      .map(([label, key]) => [label, liveFigure(model, key, percent)]);
  return el(`div.control.${model.look}`,
      thresholdField(model), thresholdSlider(model), figureList('dl.rates', rates));
}

function outcomeTiles(model) {
  const {positiveWord: positive, negativeWord: negative} = model;
  const [accepted, held] = [model.acceptedWord, model.heldWord].map(capitalised);
  const tile = (key, words) => el(`div.card.outcome.${key}`,
      el('dt', words, ' ', el('abbr', key.toUpperCase())), el('dd', liveFigure(model, key, count)));
  return el('dl.outcomes',
      tile('tp', `${accepted}, ${positive}`), tile('fp', `${accepted}, ${negative}`),
      tile('fn', `${held}, ${positive}`), tile('tn', `${held}, ${negative}`));
}

// The page holds the guarantee of round targets. Any other gets that of the next higher one.
function typedTargetCard(model, precision) {
  const observed = model.indexReaching(precision);
  const held = [...model.targets, ...model.guarantees]
      .filter((target) => target.precision >= precision).sort((a, b) => a.precision - b.precision)[0];
  const target = {...held, precision, observed: observed < 0 ? null : observed};
  const card = targetCard(model, target, model.own(`At ${plainPercent(precision)} precision`));
  if (observed >= 0 && model.canGuarantee && held?.precision !== precision &&
      held?.guaranteed !== 0) {
    card.append(el('p.detail',
        held ? `The guarantee is for ${plainPercent(held.precision)}, the next target that this ` +
            'page holds. ' : 'This page holds no guarantee so high. ',
        el('code', `neural threshold --precision ${precision}`), ' works out the exact one.'));
  }
  return card;
}

// Moves each model to the target, and says what came of it.
function seekPrecision(models, text) {
  const typed = typedNumber(text);
  if (!(typed > 0 && typed <= 100)) return text.trim() && 'Type a percentage, such as 99.5.';
  const target = Number(plain(typed / 100));
  return el('div.targets.typed', models.map((model) => {
    model.select(model.indexReaching(target));
    return typedTargetCard(model, target);
  }));
}

function targetField(models) {
  const example = models[0].targets[1]?.precision ?? 0.9;
  const field = withAttributes(numberField('target'), {placeholder: plain(100 * example)});
  const status = withAttributes(el('div.status'), {role: 'status'});
  field.addEventListener('input', () => fill(status, seekPrecision(models, field.value)));
  return [el('p.seek', el('label', 'Or type a target precision ', field, ' %')), status];
}

// The control stays in sight beside `followers`, the sections that move with it.
function thresholdSection(allModels, ...followers) {
  const models = allModels.filter((model) => model.hasScores);
  const title = 'Choose a threshold';
  if (models.length === 0) {
    return [section('threshold', title, note('No threshold and no curves: they need scores.')),
            followers];
  }
  return section('threshold', title,
      intro('Drag the slider, step with the arrow keys, or click on a curve. The counts are ' +
            'exact at every step', models[0].weighted && ', and are sums of weights', '.'),
      el('div.card.controls', models.map(controlRow)),
      targetField(models),
      forEachModel(models, outcomeTiles),
      el(models.length > 1 ? 'div.plots.paired' : 'div.plots', curvePlots(models)),
      followers);
}
