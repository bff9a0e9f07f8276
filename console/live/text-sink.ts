// Input methods and pasting work only where text can be edited, so the view needs such a place for the focus.

declare class EditContext extends EventTarget {
  readonly text: string;
  updateText(start: number, end: number, text: string): void;
  updateSelection(start: number, end: number): void;
}

/** Chromium can make the picture itself editable. With the focus in a text field it holds frames back after each key. */
function editPicture(
  picture: HTMLElement,
  field: HTMLTextAreaElement,
  onText: (text: string) => void,
  signal: AbortSignal,
): HTMLElement {
  const context = new EditContext();
  let isComposing = false;
  const update = ({ type }: Event) => {
    if (type !== 'textupdate') isComposing = type === 'compositionstart';
    field.value = isComposing ? context.text : '';
    if (isComposing || !context.text) return;
    onText(context.text);
    context.updateText(0, context.text.length, '');
    context.updateSelection(0, 0);
  };
  for (const type of ['compositionstart', 'textupdate', 'compositionend'])
    context.addEventListener(type, update, { signal });
  signal.addEventListener('abort', () => Object.assign(picture, { editContext: null }));
  return Object.assign(picture, { editContext: context });
}

function editField(
  picture: HTMLElement,
  field: HTMLTextAreaElement,
  onText: (text: string) => void,
  signal: AbortSignal,
): HTMLElement {
  const flush = () => {
    if (field.value) onText(field.value);
    field.value = '';
  };
  picture.addEventListener('focus', () => field.focus({ preventScroll: true }), { signal });
  field.addEventListener('input', (event) => (event as InputEvent).isComposing || flush(), { signal });
  field.addEventListener('compositionend', flush, { signal });
  return field;
}

/**
 * Returns the element that holds the focus while the view has the keyboard. `onText` gets what is entered
 * there without a key of its own, and `field` shows it while it is being composed.
 */
export const openTextSink = 'EditContext' in globalThis ? editPicture : editField;
