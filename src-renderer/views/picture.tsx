import { type ReactNode, useState } from 'react';

/** Small enough to leave the chat in sight, until it is clicked. */
export function Picture({ src, alt }: { src: string; alt: string }): ReactNode {
  const [isLarge, setLarge] = useState(false);
  return (
    <button
      type="button"
      className="picture"
      title={isLarge ? 'Make smaller' : 'Enlarge'}
      aria-pressed={isLarge}
      onClick={() => setLarge(!isLarge)}
    >
      <img src={src} alt={alt} />
    </button>
  );
}
