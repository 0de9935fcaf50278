import './guide.css';
import { Copy, RotateCw } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { CommandButton } from '../components/command-button.tsx';
import { useAnswer } from '../lib/calls.ts';
import { toast } from '../lib/toasts.ts';

/** How to install a program on this computer. Nothing once it is there. */
export function InstallCommand({ program }: { program: 'adb' | 'ffmpeg' }): ReactNode {
  const { data, refetch } = useAnswer('app.missingPrograms', undefined);
  const [checked, setChecked] = useState(false);
  const command = data?.[program];
  if (!command) return null;
  const advice = `Run this in a terminal${data.needsRestart ? ', then start Albumen again' : ''}.`;
  return (
    <fieldset className="install-command" aria-label={`Install ${program}`}>
      <div className="row">
        <code className="grow">{command}</code>
        <CommandButton
          size="small"
          icon={Copy}
          command="app.copyText"
          input={command}
          onDone={() => toast('Command copied')}
        >
          Copy command
        </CommandButton>
        <CommandButton
          size="small"
          icon={RotateCw}
          command="phones.refreshAll"
          onDone={() => void refetch().then(() => setChecked(true))}
        >
          Check again
        </CommandButton>
      </div>
      <p className="soft small" aria-live="polite">
        {checked ? `${program} is still not found. ${advice}` : advice}
      </p>
    </fieldset>
  );
}
