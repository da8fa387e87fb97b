const SCP_LIKE = /^(?:[^/]*@)?([^@/:\\]{2,}):(?!\/\/)(.+)$/;

/**
 * `host/owner/name` in lower case: the same over SSH and HTTPS, and free of credentials.
 * A remote that is a local path has no such name.
 */
export function normaliseRemote(remote: string): string | undefined {
  const url = URL.parse(remote.replace(SCP_LIKE, 'ssh://$1/$2'));
  if (!url?.hostname || url.protocol === 'file:') return undefined;
  const path = url.pathname.split('/').filter(Boolean).join('/');
  return `${url.hostname}/${path}`.toLowerCase().replace(/\.git$/, '');
}
