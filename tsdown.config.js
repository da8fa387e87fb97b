import { defineConfig } from 'tsdown';

/** These come as hundreds of small files, which load several times faster as one. All else stays a dependency. */
const BUNDLED = ['commander', 'kysely', 'yaml', 'zod'];

export default defineConfig({
  entry: { main: 'src/cli/main.ts', worker: 'src/scan/worker.ts', job: 'src/workflows/jobs/job-main.ts' },
  platform: 'node',
  target: 'node20.19',
  fixedExtension: false,
  dts: false,
  // Node.js reads every comment at each start.
  outputOptions: { comments: { jsdoc: false, annotation: false } },
  // Vite builds dist/web.
  clean: ['dist/*', '!dist/web'],
  deps: { onlyBundle: BUNDLED },
  copy: BUNDLED.map((name) => ({ from: `node_modules/${name}/LICENSE`, to: `dist/licenses/${name}` })),
});
