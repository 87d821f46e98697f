export function PlayButton({ playing, onClick }: { playing: boolean; onClick: () => void }) {
  return (
    <button class="primary play" onClick={onClick}>
      <svg viewBox="0 0 10 10" aria-hidden="true">
        <path d={playing ? "M1 0h3v10H1zM6 0h3v10H6z" : "M1 0l9 5-9 5z"} fill="currentColor" />
      </svg>
      {playing ? "Pause" : "Play"}
    </button>
  );
}
