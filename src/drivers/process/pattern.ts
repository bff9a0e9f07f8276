import { RE2JS } from 're2js';
import { ActionError, messageOf } from '../../core/errors.ts';

const PROGRAM_STEPS = 2000;
/** A slice times the pattern's size bounds the time for which a scan holds the event loop. */
const STEPS_PER_SLICE = 2 ** 22;

export interface Pattern {
  test(text: string): boolean;
  sliceBytes: number;
}

/** RE2 matches in linear time, so no pattern can hang the host. A prompt such as `(y/n)?` matches as written. */
export function compilePattern(source: string): Pattern {
  try {
    const expression = RE2JS.compile(source, RE2JS.MULTILINE);
    const steps = expression.programSize();
    if (steps > PROGRAM_STEPS) throw new Error('it repeats too much');
    return {
      test: (text) => text.includes(source) || expression.test(text.replaceAll('\r\n', '\n')),
      sliceBytes: Math.min(256 * 1024, Math.ceil(STEPS_PER_SLICE / steps)),
    };
  } catch (cause) {
    throw new ActionError('invalid_pattern', {
      message: `wait_for is not a usable regular expression: ${messageOf(cause)}`,
      next: 'Put a backslash before ( [ * + and ?, and use no lookaround or backreference.',
      cause,
    });
  }
}
