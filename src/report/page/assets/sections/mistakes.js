// The most confident mistakes: as pictures where the inputs are images, else as a table.

// `grey` has two hexadecimal digits a pixel; `colour` has two each for red, green and blue.
function picture({width, height, grey, colour}) {
  const canvas =
      withAttributes(el('canvas'), {width, height, role: 'img', 'aria-label': 'The input'});
  const image = new ImageData(width, height);
  const level = (index) => parseInt((grey ?? colour).slice(2 * index, 2 * index + 2), 16);
  for (let pixel = 0; pixel < width * height; ++pixel) {
    const levels = [0, 1, 2].map((channel) => grey ? level(pixel) : level(3 * pixel + channel));
    image.data.set([...levels, 255], 4 * pixel);
  }
  canvas.getContext('2d').putImageData(image, 0, 0);
  return canvas;
}

// With digits enough to see past the nines.
function confidenceText({raw}, score) {
  if (raw) return decimal(score);
  const nines = Math.floor(-Math.log10(1 - Math.min(score, 1)));
  return percent(score, Math.min(Math.max(nines, 2), 5));
}

function mistakeGallery(model, mistakes) {
  return el('ol.gallery', mistakes.map((mistake, index) => el('li.card',
      picture(model.images[index]),
      figureList('dl', [
        ['Label', userText(mistake.label)],
        ['Answer', userText(mistake.prediction)],
        ['Score', confidenceText(model, mistake.confidence)],
        model.images[index].name ? ['File', userText(model.images[index].name)] :
                                   ['Line', count(mistake.line)],
      ]))));
}

const passage = (text) => el('div.passage', userText(text));

function mistakeTable(model, mistakes) {
  const text = (label, key) => ({label, words: true, value: (row) => row[key], format: userText});
  const severalFiles = mistakes.some(({file}) => file !== mistakes[0].file);
  const tag = (label, key) => ({...text(label, key), value: (row) => row[key] ?? ''});
  const classColumns =
      model.view === 'tags' ? [tag('Missed tag', 'label'), tag('Wrongly given tag', 'prediction')] :
      mistakes[0].label === null ? [] : [text('Label', 'label'), text('Answer', 'prediction')];
  const columns = [
    ...mistakes.some(({id}) => id !== undefined) ? [text('Id', 'id')] : [],
    {label: 'Line', value: (row) => row.line, format: count},
    ...severalFiles ? [text('File', 'file')] : [],
    ...model.texts?.length > 0 ? [{...text('Text', 'text'), format: passage}] : [],
    ...classColumns,
    {label: model.raw ? 'Score' : 'Confidence', value: (row) => row.confidence,
     format: (score) => confidenceText(model, score)},
  ];
  const rows = mistakes.map((mistake, index) => ({...mistake, text: model.texts?.[index]}));
  const table = new DataTable('Most confident mistakes', columns, rows, {limit: 10}).element;
  if (model.texts?.length > 0) table.classList.remove('narrow');
  return table;
}

function mistakesOf(model) {
  const {accuracy} = model.evaluation;
  const mistakes = model.evaluation.mistakes ?? [];
  if (mistakes.length > 0) {
    return (model.images?.length > 0 ? mistakeGallery : mistakeTable)(model, mistakes);
  }
  if ((accuracy ?? model.evaluation.subset_accuracy) === 1) return note('None: every answer is right.');
  if (model.hasScores && known(accuracy)) return note('Not listed: this evaluation kept none.');
  return note('Not listed: that takes an answer and a confidence for each row.');
}

function mistakesSection(models) {
  return section('mistakes', 'Most confident mistakes',
      models.some(({evaluation}) => evaluation.mistakes?.length > 0) &&
          intro('Look at these first: some may be faults of the labels, not of the model.'),
      forEachModel(models, mistakesOf));
}
