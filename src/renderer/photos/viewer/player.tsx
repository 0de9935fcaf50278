import { Film } from 'lucide-react';
import { type ReactNode, type RefObject, useEffect, useState } from 'react';
import type { Failure } from '../../../shared/ipc/call.ts';
import { pictureUrl, videoUrl } from '../../../shared/ipc/pictures.ts';
import { EmptyState, Notice } from '../../components/states.tsx';
import { playConverted } from './play-converted.ts';
import { ProgressiveImage } from './stage.tsx';

/** Seconds that Shift with an arrow skips. */
const SKIP = 5;

type Problem = Pick<Failure, 'message' | 'advice'>;

const UNPLAYABLE: Problem = {
  message: 'This video can’t be played here.',
  advice: 'Try it in another player.',
};

interface PlayerProps {
  ref: RefObject<HTMLVideoElement | null>;
  picture: string | null;
  name: string;
}

/** Plays the file as it is, or through ffmpeg if the window has no decoder for it. */
export function Player({ ref, picture, name }: PlayerProps): ReactNode {
  const [converted, setConverted] = useState(false);
  const [problem, setProblem] = useState<Problem>();
  const converting = converted && !problem;
  useEffect(() => {
    if (!converting || !ref.current || picture === null) return undefined;
    const leaving = new AbortController();
    playConverted(ref.current, picture, leaving.signal).catch((error: Failure | Error) => {
      if (!leaving.signal.aborted) setProblem('advice' in error ? error : UNPLAYABLE);
    });
    return () => leaving.abort();
  }, [converting, picture, ref]);

  if (picture === null) {
    return (
      <EmptyState icon={Film} title="Back it up to play it">
        This video is too large to play before it is backed up.
      </EmptyState>
    );
  }
  if (problem) {
    return (
      <>
        <ProgressiveImage picture={picture} name={name} full={false} />
        <Notice tone="warning" icon={Film}>
          <strong>{problem.message}</strong> {problem.advice}
        </Notice>
      </>
    );
  }
  const onFailure = (): void => (converted ? setProblem(UNPLAYABLE) : setConverted(true));
  return (
    // biome-ignore lint/a11y/useMediaCaption: a person's own videos have none
    <video
      key={String(converted)}
      ref={ref}
      src={converted ? undefined : videoUrl(picture)}
      poster={converted ? pictureUrl(picture, 'tile') : undefined}
      aria-label={name}
      controls
      autoPlay
      controlsList="nodownload nofullscreen noremoteplayback"
      disablePictureInPicture
      onClick={(event) => {
        event.preventDefault();
        toggle(event.currentTarget);
      }}
      onError={onFailure}
      // With no decoder for the picture, the sound alone would play.
      onLoadedMetadata={({ currentTarget }) => currentTarget.videoWidth === 0 && onFailure()}
    />
  );
}

/** Space pauses and plays, and Shift with an arrow skips. False for any other key. */
export function controlVideo(
  video: HTMLVideoElement,
  { key, shiftKey }: Pick<KeyboardEvent, 'key' | 'shiftKey'>,
): boolean {
  const skip = shiftKey && { ArrowLeft: -SKIP, ArrowRight: SKIP }[key];
  if (skip) video.currentTime += skip;
  else if (key === ' ') toggle(video);
  else return false;
  return true;
}

function toggle(video: HTMLVideoElement): void {
  // A video that fails to play says so by its error event.
  if (video.paused) video.play().catch(() => {});
  else video.pause();
}
