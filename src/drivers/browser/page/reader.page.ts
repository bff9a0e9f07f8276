// Runs in an isolated world, which shares the page's DOM and none of its globals.

import { answer, api } from './api.ts';

/** Differs for each document, so that a call meant for one can never run in its successor. */
declare const readerName: string;

Object.assign(globalThis, { [readerName]: { ...api, answer } });
