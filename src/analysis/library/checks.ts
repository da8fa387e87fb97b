import { HAZARD, PATH, REDIRECT, URL_HOST } from '../hazards.ts';
import { condition, membership } from '../solver/comparisons.ts';
import { itemsOf, taintIn } from '../solver/containers.ts';
import { provedBy } from '../solver/state.ts';
import { liveHazards, rulesOut } from '../solver/taint.ts';
import { constantOf, hasRole, SCALAR, stringIn, UNKNOWN, type Value } from '../solver/values.ts';
import type { LibraryCall } from './model.ts';
import { receiverOf, valueAt } from './operands.ts';

// Tests on strings and collections, for the `evaluate` field of a model. The subject is the call's receiver.

function liveIn(call: LibraryCall, value: Value): number {
  return liveHazards(taintIn(call.run, value), call.run.state.known);
}

function clearedByPrefix(prefix: string | undefined, isResolved: boolean): number {
  const inFolder = isResolved && prefix !== '/' && !prefix?.startsWith('..') ? PATH : 0;
  if (prefix === undefined) return inFolder | URL_HOST;
  if (prefix === '/') return HAZARD.redirectHost | HAZARD.htmlLink;
  const fixesHost = /^\/[^/\\]|^[a-z]+:\/\/[^/]+\//i.test(prefix);
  return inFolder | (fixesHost ? URL_HOST | HAZARD.htmlLink : 0) | (/^https?:/i.test(prefix) ? HAZARD.htmlLink : 0);
}

function clearedByOtherPrefix(prefix: string | undefined, isResolved: boolean): number {
  if (prefix === '/') return HAZARD.pathRoot | (REDIRECT & ~HAZARD.redirectHost);
  if (prefix === '//') return HAZARD.redirectSlashes;
  if (prefix === '/\\') return HAZARD.redirectBackslash;
  return isResolved && prefix?.startsWith('..') ? PATH : 0;
}

/** Whether the subject starts with the first argument, or with one of a list of them. */
export function startsWith(call: LibraryCall): Value {
  const subject = receiverOf(call);
  const prefix = valueAt(call, 0) ?? UNKNOWN;
  if (subject.kind === 'constant' && prefix.kind === 'constant' && !subject.assumed && !prefix.assumed) {
    return constantOf(String(subject.value).startsWith(String(prefix.value)));
  }
  if (!subject.taint) return SCALAR;
  const isResolved = (liveIn(call, subject) & HAZARD.pathUnresolved) === 0;
  const prefixes = (hasRole(prefix, 'list') ? itemsOf(prefix) : [prefix]).map(stringIn);
  const whenTrue = prefixes.reduce((all, each) => all & clearedByPrefix(each, isResolved), ~liveIn(call, prefix));
  const whenFalse = prefixes.reduce((all, each) => all | clearedByOtherPrefix(each, isResolved), 0);
  return condition(rulesOut(subject.taint, whenTrue), rulesOut(subject.taint, whenFalse));
}

export function contains(call: LibraryCall): Value {
  return membership(call.run, valueAt(call, 0) ?? UNKNOWN, receiverOf(call));
}

/** The position of the first argument in the subject, or -1. */
export function indexOf(call: LibraryCall): Value {
  const found = contains(call);
  if (found.kind === 'constant') return SCALAR;
  return condition(provedBy(found, true), provedBy(found, false), provedBy(startsWith(call), true));
}
