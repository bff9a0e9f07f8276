// Loaded only when a page is read as Markdown.

import TurndownService from 'turndown';

const converter = new TurndownService({
  headingStyle: 'atx',
  codeBlockStyle: 'fenced',
  bulletListMarker: '-',
});

// A model reads this and nothing renders it, so backslashes would only garble names like `__init__`.
converter.escape = (text) => text;

const isDataRow = (row: Element | null) => row?.closest('table')?.querySelector('table') === null;

converter.addRule('cell', {
  filter: (node) => /^T[DH]$/.test(node.nodeName) && isDataRow(node),
  replacement: (content) =>
    ` ${content
      .trim()
      .replace(/\s*\n\s*/g, ' ')
      .replaceAll('|', '\\|')} |`,
});
converter.addRule('row', {
  filter: (node) => node.nodeName === 'TR' && isDataRow(node),
  replacement(content, node) {
    const row = node as HTMLTableRowElement;
    const isFirst = row.closest('table')?.querySelector('tr') === row;
    return `\n|${content}\n${isFirst ? `|${' --- |'.repeat(row.cells.length)}\n` : ''}`;
  },
});
converter.addRule('rows', { filter: ['thead', 'tbody', 'tfoot'], replacement: (content) => content });
converter.addRule('pre', {
  filter: 'pre',
  replacement(_, node) {
    const code = (node.textContent ?? '').trimEnd();
    const fence = '`'.repeat(Math.max(2, ...(code.match(/`+/g) ?? []).map((run) => run.length)) + 1);
    return `\n\n${fence}\n${code}\n${fence}\n\n`;
  },
});

globalThis.convertToMarkdown = (root) => converter.turndown(root);
