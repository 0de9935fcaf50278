import { FolderInput } from 'lucide-react';
import type { ReactNode } from 'react';
import { type FolderMove, wordMove } from '../../../shared/albums-folder.ts';
import { CommandButton } from '../../components/command-button.tsx';
import { Notice } from '../../components/states.tsx';
import { useAnswer } from '../../lib/calls.ts';
import { formatCount, formatNames } from '../../lib/format.ts';

const SHOWN = 3;
const WHILE_WAITING_MS = 5000;

/** What was moved or is held in the Albums folder. Asking for it also stores what was saved there. */
export function FolderChanges(): ReactNode {
  const { data } = useAnswer('replacements.folder', undefined, {
    refetchOnMount: 'always',
    refetchOnWindowFocus: 'always',
    refetchInterval: ({ state }) => (state.data?.waiting.length ? WHILE_WAITING_MS : false),
  });
  if (!data) return null;
  const { moves, held, waiting, failed } = data;
  const unstored = [...failed, ...waiting];
  return (
    <>
      {moves.length > SHOWN ? (
        <Moves moves={moves}>
          {formatCount(moves.length, 'move')} in the Albums folder:{' '}
          {formatNames(moves.slice(0, SHOWN).map(wordMove), moves.length)}.
        </Moves>
      ) : (
        moves.map((move) => (
          <Moves key={move.to} moves={[move]}>
            {wordMove(move)} in the Albums folder
            {move.kind === 'album' && `, with ${formatCount(move.count, 'photo')}`}.
          </Moves>
        ))
      )}
      {held.slice(0, SHOWN).map(({ path, reason }) => (
        <Notice
          key={path}
          tone="warning"
          actions={
            <>
              <CommandButton command="replacements.answerHeld" input={{ path, answer: 'set-aside' }}>
                Set aside
              </CommandButton>
              {path.includes('/') && (
                <CommandButton command="replacements.answerHeld" input={{ path, answer: 'keep' }}>
                  Keep as a separate photo
                </CommandButton>
              )}
            </>
          }
        >
          {path} in the Albums folder is not stored. {reason}
        </Notice>
      ))}
      {held.length > SHOWN && (
        <Notice>{formatCount(held.length - SHOWN, 'more held file')} will follow.</Notice>
      )}
      {unstored.slice(0, SHOWN).map(({ path, reason }) => (
        <Notice key={path}>
          {path ? `${path} in the Albums folder is not stored yet.` : 'The Albums folder:'} {reason}
        </Notice>
      ))}
    </>
  );
}

function Moves({ moves, children }: { moves: FolderMove[]; children: ReactNode }): ReactNode {
  const only = moves.map(({ from, to }) => ({ from, to }));
  return (
    <Notice
      icon={FolderInput}
      actions={
        <>
          <CommandButton command="replacements.answerMoves" input={{ approve: false, only }}>
            Put back
          </CommandButton>
          <CommandButton command="replacements.answerMoves" input={{ approve: true, only }}>
            Do so in the library
          </CommandButton>
        </>
      }
    >
      {children}
    </Notice>
  );
}
