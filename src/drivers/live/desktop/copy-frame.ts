import type { Frame } from '../../desktop/driver.ts';

/** Encoding in the driver's own memory would keep it from an agent's screenshot meanwhile. */
export const copyOf = (frame: Frame): Frame => ({ ...frame, pixels: new Uint8Array(frame.pixels) });
