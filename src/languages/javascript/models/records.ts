import type { LibraryCall, Models, Operand, SinkModel } from '../../../analysis/library/model.ts';
import { storedPassword } from '../../../analysis/library/settings/index.ts';
import { wholeInput } from './origins.ts';

const HASHING_LIBRARIES = [
  'bcrypt',
  'bcryptjs',
  'bcrypt-nodejs',
  'argon2',
  '@node-rs/argon2',
  '@node-rs/bcrypt',
  'crypto',
];

type Finder = (call: LibraryCall) => Operand | undefined;

export const argumentAt =
  (position: number): Finder =>
  (call) =>
    call.args[position];

export function massAssignment(record: Finder): SinkModel {
  return { weakness: 'mass-assignment', at: (call) => wholeInput(call, record(call)) };
}

/** For a driver's call that writes a record just as it is given. */
export function writes(record: Finder): SinkModel[] {
  return [massAssignment(record), storedPassword((call) => [record(call) ?? []].flat())];
}

/** For a model's call that writes a record. A hook may hash its password, if the project has the means. */
export function savesModel(record: Finder): SinkModel[] {
  const stored = ({ run }: LibraryCall, operand: Operand | undefined) =>
    operand && !HASHING_LIBRARIES.some((name) => run.libraries.has(name)) ? [operand] : [];
  return [massAssignment(record), storedPassword((call) => stored(call, record(call)))];
}

/** `Object.assign` onto a record that a mapper has loaded. */
export const records: Models = {
  'globalThis.Object.assign': {
    sinks: [
      {
        ...massAssignment(argumentAt(1)),
        when: ({ args: [target] }) => target?.value.kind === 'thing' && target.value.api?.member === 'Model',
      },
    ],
  },
};
