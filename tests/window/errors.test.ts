import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { parse } from '../../src/main/ipc/parse.ts';
import { failureOf } from '../../src/main/service/failure.ts';
import { parseRequest } from '../../src/server/protocol/wire.ts';
import { explain } from '../../src/shared/errors.ts';
import { contract } from '../../src/shared/ipc/contract.ts';

function thrownBy(work: () => unknown) {
  try {
    work();
  } catch (error) {
    return error;
  }
  throw new Error('It did not fail.');
}

const HERE = import.meta.filename;

test.each([
  [
    () => mkdirSync(join(HERE, 'below')),
    `${join(HERE, 'below')} cannot be used: there is a file where a folder should be.`,
  ],
  [() => readFileSync(`${HERE}.gone`), `${HERE}.gone cannot be used: it is not there.`],
  [() => parse(contract['library.retain'].input, 0), 'It must be at least 1.'],
  [
    () => parse(contract['app.save'].input, { theme: 'blue' }),
    'The value of theme must be one of system, light, dark.',
  ],
  [
    () => parse(contract['phones.connect'].input, { address: 'x'.repeat(301) }),
    'The address must have at most 300 characters.',
  ],
  [
    () => parseRequest(z.object({ name: z.string().max(255) }), { name: 'x'.repeat(256) }),
    'The library cannot take name. It must have at most 255 characters.',
  ],
])('both fronts get a plain cause and a way forward (%#)', (work, message) => {
  const error = thrownBy(work);
  const failure = failureOf(error);
  expect(failure).toMatchObject({ message, advice: expect.stringMatching(/\w\.$/) });
  expect(explain(error)).toBe(`${message} ${failure.advice}`);
});
