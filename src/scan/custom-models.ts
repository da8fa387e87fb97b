import { WEAKNESS_HAZARDS } from '../analysis/hazards.ts';
import type { ApiModel, Models } from '../analysis/library/model.ts';
import type { CustomModel } from '../model/scan-options.ts';

function modelOf({ source, sink, sanitises }: CustomModel): ApiModel {
  return {
    ...(source && { source: 'data', returnsSource: 'data' }),
    ...(sink && { sinks: [{ weakness: sink.weakness, at: [sink.argument] }] }),
    ...(sanitises && { clears: sanitises.reduce((all, weakness) => all | (WEAKNESS_HAZARDS[weakness] ?? 0), 0) }),
  };
}

/** A repository's own library knowledge for one language, in the form of the built-in tables. */
export function customModels(models: readonly CustomModel[], language: string): Models[] {
  return models.filter((model) => model.language === language).map((model) => ({ [model.api]: modelOf(model) }));
}
