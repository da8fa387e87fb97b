import type { WeaknessId } from '../model/weakness-id.ts';
import { planCommand } from './command/plan.ts';
import { planLdap, planRegex, planXpath } from './escapes.ts';
import { planEvaluation } from './evaluation.ts';
import { planLine } from './line.ts';
import { planPath } from './path.ts';
import type { Planner } from './planner.ts';
import { planRedirect } from './redirect.ts';
import { planSql } from './sql/plan.ts';
import { planXss } from './xss.ts';

/** Weaknesses that are fixed from the string that reaches the sink, in the same way in every language. */
export const PLANNERS: Partial<Record<WeaknessId, Planner>> = {
  'sql-injection': planSql,
  'command-injection': planCommand,
  'code-injection': planEvaluation,
  'path-traversal': planPath,
  'zip-slip': planPath,
  'file-inclusion': planPath,
  xss: planXss,
  'open-redirect': planRedirect,
  'header-injection': planLine,
  'log-injection': planLine,
  'regex-injection': planRegex,
  'ldap-injection': planLdap,
  'xpath-injection': planXpath,
};
