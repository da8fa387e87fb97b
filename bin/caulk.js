#!/usr/bin/env node
import module from 'node:module';

// Node.js 22 and later can keep compiled code between runs. It only helps modules that load after this call.
module.enableCompileCache?.();
await import('../dist/main.js');
