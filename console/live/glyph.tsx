const PATHS = {
  back: 'M19 12H5M11 6l-6 6 6 6',
  forward: 'M5 12h14M13 6l6 6-6 6',
  up: 'M12 19V5M6 11l6-6 6 6',
  down: 'M12 5v14M6 13l6 6 6-6',
  reload: 'M20 12a8 8 0 1 1-2.6-5.9L20 8.5M20 4v4.5h-4.5',
  erase: 'M9 5h11v14H9l-6-7zM12 9.5l5 5M17 9.5l-5 5',
  save: 'M12 4v11M7 10l5 5 5-5M5 20h14',
  zoom: 'M11 4a7 7 0 1 0 0 14 7 7 0 0 0 0-14zM16 16l5 5M8 11h6M11 8v6',
  more: 'M5 11.5v1M12 11.5v1M19 11.5v1',
  eye: 'M2 12s3.6-7 10-7 10 7 10 7-3.6 7-10 7S2 12 2 12zM12 9a3 3 0 1 0 0 6 3 3 0 0 0 0-6z',
  pointer: 'M5 4l14 6.5-6 2.5-2.5 6z',
  browser: 'M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18zM3 12h18M12 3c4.5 4.5 4.5 13.5 0 18-4.5-4.5-4.5-13.5 0-18z',
  desktop: 'M4 5h16v11H4zM9 20h6M12 16v4',
} as const;

export type GlyphName = keyof typeof PATHS;

export const Glyph = ({ name }: { name: GlyphName }) => (
  <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
    <path d={PATHS[name]} />
  </svg>
);

interface GlyphButtonProps {
  name: GlyphName;
  label: string;
  onClick(): void;
  disabled?: boolean;
  pressed?: boolean;
}

export function GlyphButton({ name, label, pressed, ...button }: GlyphButtonProps) {
  return (
    <button
      type="button"
      class="button quiet live-square"
      aria-label={label}
      title={label}
      aria-pressed={pressed}
      {...button}
    >
      <Glyph name={name} />
    </button>
  );
}
