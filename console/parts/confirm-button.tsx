import { useState } from 'preact/hooks';

/** For what cannot be undone: a press or a double click asks, and the next does it. `subject` is for screen readers. */
export function ConfirmButton(props: { label: string; subject: string; onConfirm(): void }) {
  const [isAsking, setAsking] = useState(false);
  return (
    <button
      type="button"
      class={isAsking ? 'button primary danger' : 'button'}
      onClick={({ detail: clicks }) => (isAsking && clicks < 2 ? props.onConfirm() : setAsking(true))}
      onBlur={() => setAsking(false)}
    >
      {isAsking ? 'Confirm' : props.label}
      <span class="visually-hidden"> {props.subject}</span>
    </button>
  );
}
