/** Bad usage or input. The message is one line: the cause, then the next step. */
export class UserError extends Error {
  override readonly name = 'UserError';
}
