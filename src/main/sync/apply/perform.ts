import type { Job } from '../../db/jobs.ts';
import { download } from '../actions/download.ts';
import { offload } from '../actions/offload.ts';
import { quarantine } from '../actions/quarantine.ts';
import { record } from '../actions/record.ts';
import { replace } from '../actions/replace.ts';
import { restore } from '../actions/restore.ts';
import { trash } from '../actions/trash.ts';
import { upload } from '../actions/upload.ts';
import type { Done, JobContext } from './job.ts';

/** Every action may be performed again after any failure. */
export function perform(context: JobContext, job: Job): Promise<Done> {
  const { action } = job;
  switch (action.kind) {
    case 'link':
    case 'rename':
    case 'markPreview':
    case 'markOrphaned':
      return record(context, action);
    case 'quarantine':
      return quarantine(context, action);
    case 'upload':
      return upload(context, job as Job<typeof action>);
    case 'replace':
      return replace(context, job as Job<typeof action>);
    case 'offload':
      return offload(context, action);
    case 'restore':
      return restore(context, action);
    case 'download':
      return download(context, action);
    case 'trash':
      return trash(context, action);
  }
}
