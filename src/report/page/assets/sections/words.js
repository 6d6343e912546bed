// For a model of free text: the words that speak most for each class.

function wordsSection(classes) {
  const columns = [
    {label: 'Class', words: true, value: (row) => row.name, format: userText},
    {label: 'Words', words: true,
     cell: ({words}) => el('ul.chips', words.map((word) => el('li', userText(word))))},
  ];
  const table = new DataTable('Words of each class', columns, classes);
  table.element.classList.remove('narrow');
  return section('words', 'Words that speak for each class',
      intro('Common in the class, and convincing to the model: the strongest come first. ',
            'A word that has nothing to do with its class, such as a signature, gives the label ',
            'away in these rows and may not in new ones.'),
      classes.length > ROWS_AT_FIRST && nameSearch(table, 'class'),
      table.element);
}
