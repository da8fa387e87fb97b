// What a codemod must know about common programs before it may pass them a value.

/** Exist only inside a shell, or behave differently there. Those of `cmd.exe` are among them. */
export const BUILT_INS = new Set(
  'cd echo printf export set unset source . eval exec exit read test [ type alias ulimit umask command kill wait time trap dir copy del ren move start cls md rd if for while case { !'.split(
    ' ',
  ),
);

/** Signs that the command is for a shell of Windows, which quotes in another way. */
export const WINDOWS =
  /^(?:dir|copy|del|ren|findstr|ipconfig|tasklist|taskkill|tracert|robocopy|xcopy)$|\.(?:exe|bat|cmd|ps1)$/i;

/** Run the rest of their arguments as another command. */
export const PREFIXES = new Set('sudo doas env nice nohup timeout stdbuf time command exec'.split(' '));

/** Options of those whose value is the next word. */
export const PREFIX_OPTION_WITH_VALUE = /^(?:-[ug]|--(?:user|group|signal))$/;

/** Words of the shell's grammar that a command follows. */
export const KEYWORDS = new Set('if then elif else while until do { !'.split(' '));

/** Run what they are piped as code, or as arguments. The second kind does so only when it is given no script. */
export const RUNS_ITS_INPUT =
  /^(?:(?:ba|z|k|da|a)?sh|sqlite3|mysql|psql|mongosh?|redis-cli|xargs|parallel|at|crontab)$/;
export const RUNS_ITS_INPUT_ALONE = /^(?:python[\d.]*|node|perl|ruby|php|lua)$/;

/** Write out their argument, or whatever it is the address of. */
export const PRINTS_ITS_ARGUMENT = new Set(['echo', 'printf', 'curl', 'wget']);

/** Do whatever their first operand names. */
export const HAS_SUBCOMMANDS = new Set('git docker podman kubectl npm npx pip pip3 openssl aws'.split(' '));

/** Take a number as an option, as in `head -5`. */
export const NUMERIC_OPTION = new Set('head tail kill gzip'.split(' '));

/** Read some argument as code or as a command, which quoting does not make safe. */
export const RUNS_ITS_ARGUMENTS = new Set('eval ssh su watch xargs parallel source . chroot script'.split(' '));

/** Take a script as their first operand or after one of these options. */
export const INTERPRETERS =
  /^(?:(?:ba|z|k|da|a)?sh|python[\d.]*|node|perl|ruby|php|lua|[gm]?awk|sed|jq|sqlite3|mysql|psql|mongosh?|powershell|pwsh|cmd|osascript)$/;
export const SCRIPT_OPTION = /^(?:-[a-zA-Z]*[cer]|--(?:eval|command|execute)|\/[cCkK]|-Command)$/;

/** Do something sensible without an operand, so an empty value must stay no word at all. */
export const OPTIONAL_OPERAND = new Set(
  'ls du df git find tree ps date cal id groups who finger uname docker netstat ifconfig last'.split(' '),
);

/** Print their arguments or pass them on, so an option among them does no harm. */
export const IGNORES_OPTIONS = new Set(['echo', 'printf']);

/** Programs for which `--` ends the options, each with the letters of its options that take a value. */
const ENDS_OPTIONS: Record<string, string> = {
  base64: 'w',
  basename: 's',
  cat: '',
  cp: 'St',
  cut: 'bcdf',
  date: 'dfrs',
  df: 'Btx',
  diff: 'CUIxX',
  dirname: '',
  du: 'Bdt',
  egrep: 'ABCdDefm',
  fgrep: 'ABCdDefm',
  file: 'efFm',
  grep: 'ABCdDefm',
  gunzip: 'S',
  gzip: 'S',
  head: 'cn',
  id: '',
  ln: 'St',
  ls: 'ITw',
  md5sum: '',
  mkdir: 'm',
  mv: 'St',
  rg: 'ABCefgmMrtT',
  rm: '',
  rmdir: '',
  sha1sum: '',
  sha256sum: '',
  sha512sum: '',
  sort: 'kotST',
  stat: 'c',
  tail: 'cn',
  tar: 'bCfFgHIKLNTVX',
  touch: 'drt',
  uniq: 'fsw',
  wc: '',
  zcat: 'S',
};

/** Options that take a value, in programs that have no `--` or give it another meaning. */
const TAKES_VALUE: Record<string, RegExp> = {
  find: /^-(?:i?name|i?path|i?regex|newer|user|group|type|size|perm|[amc](?:time|min)|m(?:ax|in)depth)$/,
  git: /^(?:-[mnSGbC]|--(?:grep|author|since|until|message))$/,
  curl: /^(?:-[HAXeou]|--(?:url|header|output))$/,
  ping: /^-[cinswW]$/,
  ffmpeg: /^-(?:i|ss|t|s|r|f)$/,
};

/** Whether the word after `option` is its value, so that it cannot be an option itself. */
export function takesValue(program: string, option: string): boolean {
  const letters = Object.hasOwn(ENDS_OPTIONS, program) ? ENDS_OPTIONS[program] : undefined;
  if (letters === undefined) return Object.hasOwn(TAKES_VALUE, program) && TAKES_VALUE[program]?.test(option) === true;
  // `tar czf FILE` needs no dash.
  return (
    (program === 'tar' ? /^-[A-Za-z]+$|^[cxtru][vzjJ]*f$/ : /^-[A-Za-z]+$/).test(option) &&
    letters.includes(option.slice(-1))
  );
}

export function endsOptions(program: string): boolean {
  return Object.hasOwn(ENDS_OPTIONS, program);
}
