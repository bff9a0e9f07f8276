export interface TextBlock {
  type: 'text';
  text: string;
  /** Written by a page or an application. `invoke` fences it after bounding it. */
  untrusted?: boolean;
}

export interface ImageBlock {
  type: 'image';
  mimeType: string;
  /** Base64. */
  data: string;
}

export type Block = TextBlock | ImageBlock;

export const text = (value: string): TextBlock => ({ type: 'text', text: value });

export const json = (value: unknown): TextBlock => text(JSON.stringify(value ?? null));

export const untrusted = (value: string): TextBlock => ({ type: 'text', text: value, untrusted: true });

export const image = (bytes: Buffer, mimeType: string): ImageBlock => ({
  type: 'image',
  mimeType,
  data: bytes.toString('base64'),
});
