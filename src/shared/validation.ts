// What is wrong with a value that a schema refuses, in plain words.

import type { z } from 'zod';

/** By a field's key. Any other is called by its key. */
const SUBJECTS: Record<string, string> = {
  url: 'The address',
  address: 'The address',
  location: 'The address',
  endpoint: 'The address',
  token: 'The token',
  accessKey: 'The access key',
  secretKey: 'The secret key',
  region: 'The region',
  code: 'The pairing code',
  search: 'A search',
  name: 'The name',
  album: 'The album’s name',
  libraryAlbum: 'The album’s name',
  folder: 'The folder’s name',
  exclude: 'A glob',
};

const TYPES: Record<string, string> = {
  string: 'text',
  int: 'a whole number',
  number: 'a number',
  boolean: 'true or false',
  array: 'a list',
};

const MOST_CHOICES = 10;

function ruleOf(issue: z.core.$ZodRawIssue): string {
  switch (issue.code) {
    case 'too_big':
      return limit('at most', issue.maximum, issue.origin);
    case 'too_small':
      if (issue.origin === 'string' && issue.minimum === 1) return 'cannot be empty';
      return limit(issue.inclusive === false ? 'more than' : 'at least', issue.minimum, issue.origin);
    case 'invalid_type':
      if (issue.input === undefined) return 'is missing';
      return TYPES[issue.expected] ? `must be ${TYPES[issue.expected]}` : 'is not of the right kind';
    case 'invalid_value':
      return issue.values.length > MOST_CHOICES
        ? 'is not known'
        : `must be one of ${issue.values.join(', ')}`;
    case 'unrecognized_keys':
      return `cannot have ${issue.keys.join(', ')}`;
    default:
      return 'is not in the right form';
  }
}

function limit(bound: string, amount: number | bigint, origin: string): string {
  if (origin === 'string') return `must have ${bound} ${amount} characters`;
  return origin === 'array' ? `must have ${bound} ${amount} items` : `must be ${bound} ${amount}`;
}

/** For `safeParse`. A schema's own messages come first, and every other begins with "It". */
export const PLAIN: z.core.ParseContext<z.core.$ZodIssue> = { error: (issue) => `It ${ruleOf(issue)}` };

/** The first thing wrong in a value parsed with `PLAIN`, as a sentence that names the field. */
export function problemIn({ issues: [issue] }: z.ZodError): string {
  const key = issue?.path.findLast((part) => typeof part === 'string');
  const subject = key === undefined ? 'It' : (SUBJECTS[key] ?? `The value of ${key}`);
  return `${issue?.message.replace(/^It\b/, () => subject)}.`;
}
