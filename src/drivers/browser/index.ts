// All that actions use. They load it on first use.

export { Browsers } from './browsers.ts';
export { beginWatching, settle } from './settle.ts';
export { inViewport, savePdf, screenshot } from './steps/capture.ts';
export { evaluate } from './steps/evaluate.ts';
export { check, fill, fillForm, selectOption } from './steps/forms.ts';
export { pressKey, typeText } from './steps/keyboard.ts';
export { modifiersOf, parseChord } from './steps/keys.ts';
export { consoleLog, exchangeDetails, networkLog } from './steps/logs.ts';
export { answerDialog, moveInHistory, navigate } from './steps/navigate.ts';
export { click, drag, hover } from './steps/pointer.ts';
export { find, htmlOf, markdownOf, snapshot, textOf } from './steps/reading.ts';
export { closeTab, listTabs, selectTab } from './steps/tabs.ts';
export { admitUploads, upload } from './steps/upload.ts';
export { scroll } from './steps/viewport.ts';
export { listDownloads, waitFor } from './steps/waiting.ts';
export { Visit } from './visit.ts';
