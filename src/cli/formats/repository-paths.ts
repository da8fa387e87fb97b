/** A result whose paths start from the top of the repository, given the way from there to the folder that was read. */
export function fromRepository<Result>(result: Result, prefix: string): Result {
  if (prefix === '') return result;
  const reviver = (key: string, value: unknown) =>
    key === 'path' && typeof value === 'string' ? prefix + value : value;
  return JSON.parse(JSON.stringify(result), reviver) as Result;
}
