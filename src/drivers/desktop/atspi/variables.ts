/** Qt and Chromium publish their elements only when asked to. */
export const ACCESSIBILITY_VARIABLES = { QT_LINUX_ACCESSIBILITY_ALWAYS_ON: '1', ACCESSIBILITY_ENABLED: '1' };
