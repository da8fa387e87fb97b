import { on } from 'node:events';
import { parentPort } from 'node:worker_threads';
import { type ParseJob, parseBatch } from './parse-batch.ts';

// Answers each batch in the order in which they came.
if (parentPort) {
  for await (const [jobs] of on(parentPort, 'message')) {
    const batch = await parseBatch(jobs as ParseJob[]);
    parentPort.postMessage(batch, [batch.buffer]);
  }
}
