// Succeeds when the probe of a language's first case gives a report.
import { join } from 'node:path';
import { probe } from './judge.mjs';
import { listCases } from './list-cases.mjs';

const [first] = listCases([`${process.argv[2]}/`]);
const { error } = await probe(first, join(first.dir, 'app'));
process.exitCode = error ? 1 : 0;
